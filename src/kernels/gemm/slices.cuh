// A product with too few tiles for the GPU has its k cut into slices, which different blocks sum. Another
// kernel adds those sums in a fixed order.
#pragma once

#include <algorithm>

#include "kernels/common/enqueue.cuh"
#include "kernels/common/mma.cuh"
#include "kernels/gemm/problem.cuh"

namespace hpc::detail {

// A run of lines of k.
struct LineRange {
  int first, count;
};

struct Slices {
  int count = 1;  // None of them is empty.
  int64_t m = 0, n = 0;
  uint8_t* memory = nullptr;  // for the 32-bit sums, as [slice, m, pitch]

  __host__ __device__ int64_t pitch() const { return divide_up(n, 8) * 8; }
  int64_t bytes() const {
    return count > 1 ? divide_up(count * m * pitch() * 4, kLineBytes) * kLineBytes : 0;
  }

  __device__ LineRange range(int slice, int lines) const {
    const int each = (lines - 1) / count + 1;
    return {slice * each, min(each, lines - slice * each)};
  }

  template <class Sum>
  __device__ Sum* address(int slice, int64_t row, int64_t column) const {
    return reinterpret_cast<Sum*>(memory) + (slice * m + row) * pitch() + column;
  }

  // A warp's sums for 16 rows from `at`, in the layout that mma() and wgmma() leave them in.
  template <class Sum, int Count>
  __device__ void store(int slice, Corner at, const Sum (&sums)[Count]) const {
    const int available = at_most(n - at.left, 2 * Count);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int64_t row = at.top + threadIdx.x % kWarp / 4 + 8 * half;
      Sum* first = address<Sum>(slice, row, at.left + threadIdx.x % 4 * 2);
#pragma unroll
      for (int i = 0; i < Count; i += 4) {
        if (row < m && 2 * i < available)
          Pack<Sum, 2>::of([&](int j) { return sums[i + 2 * half + j]; }).store_aligned(first + 2 * i);
      }
    }
  }
};

// Whether the kernels that multiply split floats may run. The flag is in device memory, or null.
__device__ inline bool usable(const int* unsplittable) {
  return unsplittable == nullptr || *unsplittable == 0;
}

inline constexpr int kSlicesInFlight = 6;

// Neighbouring threads, `ways` of them, share the slices of four results.
template <class Results>
__global__ __launch_bounds__(kBlock) void add_slices_kernel(Slices slices, Divisor fours, int ways, Results c,
                                                            const int* unsplittable) {
  using Sum = DotSum<typename Results::Element>;
  const int way = threadIdx.x & (ways - 1);
  const auto [row, four] = fours.divide(thread_index() >> (__ffs(ways) - 1));
  await_stream();
  if (!usable(unsplittable)) return;
  Sum totals[4] = {};
  for (int first = way; row < c.m && first < slices.count; first += kSlicesInFlight * ways) {
    Pack<Sum> sums[kSlicesInFlight];
#pragma unroll
    for (int s = 0; s < kSlicesInFlight; ++s) {
      if (first + s * ways < slices.count)
        sums[s] = Pack<Sum>::load_aligned(slices.address<Sum>(first + s * ways, row, 4 * four));
    }
#pragma unroll
    for (int v = 0; v < 4 * kSlicesInFlight; ++v) totals[v % 4] += sums[v / 4][v % 4];
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int step = 1; step < ways; step *= 2) totals[i] += __shfl_xor_sync(~0U, totals[i], step);
    if (way == 0) c.store(row, 4 * four + i, totals[i]);
  }
}

// With one slice, the results are already there.
template <class Results>
void add_slices(const Slices& slices, const Results& c, const int* unsplittable, cudaStream_t stream) {
  if (slices.count == 1) return;
  const int64_t fours = divide_up(c.n, 4);
  const int ways =
      std::min<int>(std::bit_ceil<unsigned>(divide_up(slices.count, kSlicesInFlight)), kWarp / 2);
  enqueue(add_slices_kernel<Results>, {grid_for(c.m * fours * ways, kBlock), kBlock}, stream, slices,
          Divisor(fours), ways, c, unsplittable);
}

}  // namespace hpc::detail
