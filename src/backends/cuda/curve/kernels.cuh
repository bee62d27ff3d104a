// A PointPiece with one item to a thread. Reading, the step and writing are kernels of their own, so that
// each is compiled once for a curve. Between them the points are Jacobian, in scratch memory.
#pragma once

#define LUX_SMALL_CODE

#include "backends/cuda/curve/piece.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/point_formats.hpp"
#include "math/curve/any_multiple.hpp"
#include "math/curve/fixed_base.hpp"
#include "math/field/batch_inverse.hpp"

namespace lux::cuda {
namespace points {

using namespace math;

constexpr unsigned kThreads = 128;
constexpr size_t kMostToAnInversion = 16;

template <class Curve>
using Field = StoredField<Curve, uint32_t>;

template <class Curve>
struct alignas(16) Item {
  Jacobian<Field<Curve>> point;
};

__device__ inline uint8_t* address(const LuxBuffer& buffer, size_t offset) {
  return static_cast<uint8_t*>(buffer.data) + offset;
}

__device__ inline void refuse(const PointPiece& piece, size_t i, Fault fault, uint8_t* valid) {
  if (piece.fault != nullptr) atomicMin(piece.fault, fault_key(piece.first + i, fault));
  if (valid != nullptr) valid[i] = 0;
}

template <class Curve>
__device__ ScalarLimbs<uint32_t> scalar(const PointJob& job, size_t i) {
  return read_scalar<Curve, uint32_t>(address(job.scalars.data, i * LUX_SCALAR_BYTES), job.scalars.form);
}

// `valid` is NULL if there are no verdicts.
template <class Curve>
__global__ void __launch_bounds__(kThreads) read_kernel(const PointPiece piece, const LuxPoints from,
                                                        Fault fault, Item<Curve>* items, uint8_t* valid) {
  const size_t i = thread_index();
  if (i >= piece.job.count) return;
  auto read =
      read_point<Curve, uint32_t>(address(from.data, piece.job.source_of(i) * from.stride), from.format);
  complete_point<Curve>(read, from.format);
  items[i] = {read.point};
  if (valid != nullptr) valid[i] = 1;
  if (read.valid == 0) refuse(piece, i, fault, valid);
}

template <class Curve>
__global__ void __launch_bounds__(kThreads)
    subgroup_kernel(const PointPiece piece, const Item<Curve>* items, uint8_t* valid) {
  const size_t i = thread_index();
  if (i >= piece.job.count) return;
  const Item<Curve> item = items[i];
  if (in_subgroup_var<Curve>(item.point) == 0) refuse(piece, i, Fault::kSubgroup, valid);
  if (piece.job.step == LUX_STEP_GENERATOR && is_zero(item.point.z) != 0) {
    refuse(piece, i, Fault::kInfinity, valid);
  }
}

template <class Curve>
__global__ void __launch_bounds__(kThreads)
    add_kernel(size_t count, Item<Curve>* items, const Item<Curve>* addends) {
  const size_t i = thread_index();
  if (i >= count) return;
  const Item<Curve> a = items[i], b = addends[i];
  items[i] = {GroupLaw<Curve, Field<Curve>>::sum_var(a.point, b.point)};
}

template <class Curve>
__global__ void __launch_bounds__(kThreads) multiply_kernel(const PointJob job, Item<Curve>* items) {
  const size_t i = thread_index();
  if (i >= job.count) return;
  const auto k = Multiplier<Curve, uint32_t>::of(scalar<Curve>(job, i));
  const Item<Curve> item = items[i];
  typename AnyMultiple<Curve, Field<Curve>>::Table table;
  items[i] = {AnyMultiple<Curve, Field<Curve>>::of_var(item.point, k, table)};
}

template <class Curve>
__global__ void __launch_bounds__(kThreads) table_kernel(const PointJob job, Item<Curve>* items) {
  using F = Field<Curve>;
  const size_t i = thread_index();
  if (i >= job.count) return;
  if (job.role == TableRole::kFill) {
    const Item<Curve> item = items[i];
    items[i] = {
        GroupLaw<Curve, F>::times_bits_var(item.point, entry_multiplier<uint32_t>(i, job.width), job.width)};
    return;
  }
  auto k = scalar<Curve>(job, i);
  items[i] = {sum_of_entries_var<Curve, F>(job.rows, [&](uint32_t row) {
    const size_t index = (row << job.width) + take_window(k, job.width);
    return load_aligned<Affine<F>>(address(job.points.data, index * job.points.stride));
  })};
}

// Thread t of `threads` writes the items t, t + threads, ..., which share an inversion.
template <class Curve>
__global__ void __launch_bounds__(kThreads)
    write_kernel(const PointJob job, size_t threads, const Item<Curve>* items, const uint8_t* valid) {
  using F = Field<Curve>;
  const size_t first = thread_index();
  if (first >= threads) return;
  const size_t count = (job.count - first + threads - 1) / threads;
  const auto finite_z = [&](size_t j) {
    const F z = load_aligned<F>(&items[first + j * threads].point.z);
    return select(is_zero(z), F::template constant<kOne>(), z);
  };
  F inverses[kMostToAnInversion];
  if (!job.stays_affine()) batch_inverse_var(count, finite_z, inverses);
  LUX_NO_UNROLL
  for (size_t j = 0; j < count; ++j) {
    const size_t i = first + j * threads;
    uint8_t* bytes = address(job.out.data, i * job.out.stride);
    if (valid != nullptr && valid[i] == 0) {
      write_bad_point<Curve>(bytes, job.out.format, point_bytes(job.group, job.out.format));
      continue;
    }
    const Item<Curve> item = items[i];
    Affine<F> point{item.point.x, item.point.y};
    if (!job.stays_affine()) point = rescaled(point.x, point.y, inverses[j]);
    write_point<Curve>(bytes, job.out.format, is_zero(item.point.z) != 0 ? Affine<F>{} : point);
  }
}

}  // namespace points

template <class Curve>
void launch_points(const PointPiece& piece, const Stage& stage) {
  using namespace points;
  const PointJob& job = piece.job;
  const cudaStream_t stream = stage.stream();
  const size_t blocks = divide_up(job.count, kThreads);
  const Scratch<Item<Curve>> room(stage.device(), stream, job.count * (job.step == LUX_STEP_ADD ? 2 : 1));
  Item<Curve>* const items = room.data();
  uint8_t* const valid = bytes_of(job.verdicts);

  if (job.role != TableRole::kUse) {
    read_kernel<<<blocks, kThreads, 0, stream>>>(piece, job.points, Fault::kPoint, items, valid);
  }
  if (job.role != TableRole::kNone) {
    table_kernel<<<blocks, kThreads, 0, stream>>>(job, items);
  } else if (checks_subgroup(job.step)) {
    subgroup_kernel<<<blocks, kThreads, 0, stream>>>(piece, items, valid);
  } else if (job.step == LUX_STEP_ADD) {
    read_kernel<<<blocks, kThreads, 0, stream>>>(piece, job.addends, Fault::kAddend, items + job.count,
                                                 valid);
    add_kernel<<<blocks, kThreads, 0, stream>>>(job.count, items, items + job.count);
  } else if (job.step != LUX_STEP_KEEP) {
    multiply_kernel<<<blocks, kThreads, 0, stream>>>(job, items);
  }
  if (job.out.data.size == 0) return;

  // Inversions are shared as far as that leaves each multiprocessor two blocks.
  const size_t busy = size_t{2} * kThreads * stage.device().properties().multiProcessorCount;
  const size_t each = job.stays_affine() ? 1 : std::min(divide_up(job.count, busy), kMostToAnInversion);
  const size_t threads = divide_up(job.count, each);
  write_kernel<<<divide_up(threads, kThreads), kThreads, 0, stream>>>(job, threads, items, valid);
}

}  // namespace lux::cuda
