#pragma once

#include "conformance/polynomial/reference.hpp"
#include "support/target.hpp"

namespace lux::test {

using Plan = std::unique_ptr<LuxNttPlan, decltype(&lux_ntt_plan_destroy)>;

inline constexpr LuxNttOrder kOrders[] = {LUX_NTT_NATURAL, LUX_NTT_BIT_REVERSED};

inline LuxBuffer host(const Array& array) {
  return lux_host_buffer(array.data(), array.size() * sizeof(Scalar));
}
inline LuxBuffer host(const Scalar& one) { return lux_host_buffer(&one, sizeof one); }

// A failure names the first index that differs.
testing::AssertionResult same(const Array& got, const Array& expected);

// Where a test puts an array: a kind of memory, and the distance from an aligned address.
struct Place {
  LuxMemory memory;
  size_t offset;
};
inline constexpr Place kPlaces[] = {{LUX_MEMORY_HOST, 0},   {LUX_MEMORY_HOST, 3},   {LUX_MEMORY_PINNED, 0},
                                    {LUX_MEMORY_DEVICE, 0}, {LUX_MEMORY_DEVICE, 8}, {LUX_MEMORY_DEVICE, 1}};
inline constexpr Place kHost = kPlaces[0], kDevice = kPlaces[3];

std::ostream& operator<<(std::ostream& out, const Place& place);

// An array between guard bytes.
class Placed {
 public:
  Placed(LuxGPU* gpu, Place place, const Array& array);
  Placed(const Placed&) = delete;
  Placed& operator=(const Placed&) = delete;
  ~Placed() { lux_buffer_free(&whole_); }

  // It also checks the guards.
  Array read(LuxStream* stream = nullptr) const;

  LuxBuffer buffer{};

 private:
  LuxGPU* gpu_;
  Bytes host_;
  LuxBuffer whole_{};
};

class Polynomials : public OnTarget {
 protected:
  static bool on_gpu() { return backend() != LUX_BACKEND_CPU; }
  static bool on_real_gpu() { return on_gpu() && !on_lavapipe(); }

  Plan plan(const LuxNttOptions& options);
  // As many arrays as `input` holds, in device memory.
  Array transformed(const LuxNttOptions& options, const Array& input, bool in_place);
};

}  // namespace lux::test
