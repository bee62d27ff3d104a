// Turns a warp's sums into results, from the layout that mma() and wgmma() leave them in.
#pragma once

#include "kernels/gemm/problem.cuh"

namespace hpc::detail {

inline constexpr int kFragmentRows = 16;

// The sums cover 16 rows and `Columns` columns from `at`. Calls take(row, column, pair) for each pair of
// neighbouring results that this lane holds, counting from `at`, also where they lie outside the matrix.
template <int Columns, class Results, class Sum, class Take>
__device__ void for_each_result_pair(const Results& c, Corner at, const Sum* sums, const Take& take) {
  using T = typename Results::Element;
  constexpr int kValues = Columns / 4;  // of a lane, in each of its two rows
  const int first = threadIdx.x % 4 * 2;
  const auto offset = [](int i) { return i / 2 * 8 + i % 2; };
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int row = threadIdx.x % kWarp / 4 + 8 * half;
    float values[kValues];
#pragma unroll
    for (int i = 0; i < kValues; ++i)
      values[i] = c.alpha * static_cast<float>(sums[i / 2 * 4 + 2 * half + i % 2]);
    if (c.beta != 0) {
      const int available = c.available(at.top + row, at.left + first, Columns);
      const T* old = c.address(at.top + row, at.left + first);
#pragma unroll
      for (int i = 0; i < kValues; ++i)
        values[i] = fmaf(c.beta, static_cast<float>(offset(i) < available ? old[offset(i)] : T{}), values[i]);
    }
#pragma unroll
    for (int i = 0; i < kValues; i += 2)
      take(row, first + offset(i), Pack<T, 2>::of([&](int j) { return to_result<T>(values[i + j]); }));
  }
}

}  // namespace hpc::detail
