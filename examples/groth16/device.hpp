// Owners for the C API's objects, and its failures as exceptions.
#pragma once

#include <lux/gpu/zk.h>

#include <memory>
#include <span>
#include <stdexcept>

#include "field.hpp"

namespace groth16 {

inline constexpr LuxField kField = LUX_FIELD_BN254_FR;
inline constexpr LuxGroup kG1 = LUX_GROUP_BN254_G1, kG2 = LUX_GROUP_BN254_G2;

// The bytes of LUX_POINTS_JACOBIAN.
using G1 = std::array<uint8_t, 96>;
using G2 = std::array<uint8_t, 192>;

inline void check(LuxGPU* gpu, LuxError status) {
  if (status != LUX_OK) throw std::runtime_error(lux_gpu_error(gpu));
}

template <class T>
LuxBuffer on_host(const T* items, size_t count = 1) {
  return lux_host_buffer(items, count * sizeof(T));
}

template <class Point>
LuxPoints jacobian(const Point* points, size_t count = 1) {
  return {on_host(points, count), LUX_POINTS_JACOBIAN, 0};
}

// A result has Z = 1, or is all zero. So it begins with its LUX_POINTS_XY, which an MSM takes.
inline LuxPoints results_as_affine(std::span<const G1> points) {
  return {on_host(points.data(), points.size()), LUX_POINTS_XY, sizeof(G1)};
}

inline LuxScalars scalars(const LuxBuffer& elements) { return {elements, LUX_SCALARS_MONTGOMERY}; }

inline LuxBuffer elements(const LuxBuffer& all, size_t first, size_t count) {
  return lux_buffer_slice(all, first * sizeof(Fr), count * sizeof(Fr));
}

class Buffer : public LuxBuffer {
 public:
  Buffer(LuxGPU* gpu, size_t bytes, LuxMemory where = LUX_MEMORY_DEVICE) : LuxBuffer{} {
    check(gpu, lux_buffer_alloc(gpu, where, bytes, this));
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { lux_buffer_free(this); }
};

template <auto Destroy>
struct Destroyer {
  void operator()(auto* object) const { Destroy(object); }
};

using Context = std::unique_ptr<LuxGPU, Destroyer<lux_gpu_destroy>>;
using Stream = std::unique_ptr<LuxStream, Destroyer<lux_stream_destroy>>;
using Bases = std::unique_ptr<LuxBases, Destroyer<lux_bases_destroy>>;
using Plan = std::unique_ptr<LuxNttPlan, Destroyer<lux_ntt_plan_destroy>>;

enum class Direction { kForward, kInverse };

// The output has the other order than the input, so the transform need not permute.
inline Plan make_plan(LuxGPU* gpu, size_t size, Direction direction, LuxNttOrder input,
                      const Fr& shift = Fr(1)) {
  const LuxNttOptions options{
      .field = kField,
      .size = size,
      .inverse = direction == Direction::kInverse,
      .input_order = input,
      .output_order = input == LUX_NTT_NATURAL ? LUX_NTT_BIT_REVERSED : LUX_NTT_NATURAL,
      .root = nullptr,
      .shift = &shift,
      .form = LUX_SCALARS_MONTGOMERY};
  LuxNttPlan* plan = nullptr;
  check(gpu, lux_ntt_plan_create(gpu, &options, &plan));
  return Plan(plan);
}

// out[i] = factor in[i].
inline void scale(LuxGPU* gpu, const LuxBuffer& in, const Fr& factor, const LuxBuffer& out) {
  check(gpu, lux_field_scale(gpu, kField, in, scalars(on_host(&factor)), in.size / sizeof(Fr), out, nullptr));
}

}  // namespace groth16
