// The kernels that turn a caller's points into a table, and scalars into entries.
#pragma once

#include "backends/cuda/msm/grid.cuh"
#include "backends/cuda/msm/kernels.hpp"

namespace lux::cuda::msm {

// As many as have registers for an addition.
template <class Curve>
inline constexpr uint32_t kThreadsPerSm = sizeof(Point<Curve>) <= 64   ? 512
                                          : sizeof(Point<Curve>) <= 96 ? 384
                                                                       : 256;

template <class Curve>
__global__ void __launch_bounds__(kBlock)
    import_kernel(PointRange from, Point<Curve>* points, unsigned long long* first_bad) {
  const size_t i = thread_index();
  if (i >= from.count) return;
  uint32_t valid = 0;
  const Point<Curve> point = read_affine<Curve>(from.bytes + i * from.stride, from.format, valid);
  if (valid == 0) atomicMin(first_bad, from.first + i);
  store_aligned(points + i, valid != 0 ? point : Point<Curve>{});
}

template <class Curve>
__global__ void __launch_bounds__(kBlock)
    precompute_kernel(Point<Curve>* table, size_t count, uint32_t rows, uint32_t row_bits) {
  const size_t i = thread_index();
  if (i >= count) return;
  Sum<Curve> multiple = math::to_xyzz(load_aligned<Point<Curve>>(table + i));
  for (uint32_t row = 1; row < rows; ++row) {
    LUX_NO_UNROLL
    for (uint32_t bit = 0; bit < row_bits; ++bit) multiple = math::twice<Curve>(multiple);
    store_aligned(table + row * count + i, math::to_affine_var(multiple));
  }
}

// A zero digit has the bucket past the last. Sets follow each other, so a stable sort by the bucket alone
// brings equal keys together.
template <class Curve>
__global__ void __launch_bounds__(kBlock)
    cut_kernel(const Point<Curve>* points, ScalarRows scalars, Buckets buckets, Entries entries) {
  const auto item = static_cast<uint32_t>(thread_index()), sum = item / scalars.count,
             i = item % scalars.count;
  const Windows windows = buckets.windows;
  uint32_t live = 0;
  if (sum < buckets.batch) {
    const auto k = read_signed<Curve, uint32_t>(scalars.bytes + size_t{item} * LUX_SCALAR_BYTES, scalars.form,
                                                scalars.in_subgroup);
    cut_scalar<Curve>(k, points + i, windows, [&](uint32_t row, uint32_t window, SignedDigit digit) {
      const uint32_t set = sum * windows.count + window, at = (set * windows.rows + row) * scalars.count + i;
      entries.keys[at] =
          set << (buckets.bits() + 1) | (digit.magnitude != 0 ? digit.magnitude - 1 : 1U << buckets.bits());
      entries.points[at] = (row * scalars.row_length + i) | (digit.negative ? Entries::kNegative : 0);
      live += digit.magnitude != 0 ? 1 : 0;
    });
  }
  live = __reduce_add_sync(~0U, live);
  if (threadIdx.x % warpSize == 0) atomicAdd(entries.count, live);
}

}  // namespace lux::cuda::msm
