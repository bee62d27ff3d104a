// A warp's part of a block's tile, on mma.sync.
#pragma once

#include "kernels/gemm/fragments.cuh"
#include "kernels/gemm/tile_share.cuh"

namespace hpc::detail {

template <class T, int Rows = kWarpRows>
class WarpTile {
 public:
  // Adds the products of one line, from swizzled tiles of the whole block.
  __device__ void multiply(const uint8_t* a_tile, const uint8_t* b_tile) {
    const int lane = threadIdx.x % kWarp;
    uint32_t b[kAcross][2][4];  // each holds two slices
#pragma unroll
    for (int v = 0; v < 2 * kAcross; ++v)
      load_matrices(b[v / 2][v % 2],
                    b_tile + swizzled(warp_left() + v / 2 * 8 + lane % 8, v % 2 * 4 + lane / 8));
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      uint32_t a[kSlices][4];
#pragma unroll
      for (int slice = 0; slice < kSlices; ++slice)
        load_matrices(a[slice], a_tile + swizzled(top(i) + lane % 16, 2 * slice + lane / 16));
      Sum line[4 * kAcross] = {};
      Sum* target = kSumsByLine<T> ? line : sums_[i];
      for_each_term<T>([&](int a_slice, int b_slice, bool) {
#pragma unroll
        for (int j = 0; j < kAcross; ++j)
          mma<Factor<T>>(target + 4 * j, a[a_slice], &b[j][b_slice / 2][b_slice % 2 * 2]);
      });
      if constexpr (kSumsByLine<T>) {
#pragma unroll
        for (int v = 0; v < 4 * kAcross; ++v) sums_[i][v] += line[v];
      }
    }
  }

  // Calls take(corner, sums) for each 16 rows, if the block's tile is at `at`.
  template <class Take>
  __device__ void for_each_band(Corner at, const Take& take) const {
#pragma unroll
    for (int i = 0; i < kDown; ++i) take(Corner{at.top + top(i), at.left + warp_left()}, sums_[i]);
  }

 private:
  using Sum = DotSum<Source<T>>;
  static constexpr int kDown = Rows / kFragmentRows, kAcross = kWarpColumns / 8;
  static constexpr int kSlices = std::same_as<T, Thirds> ? 3 : 4;

  __device__ static int top(int band) { return warp_top() / kWarpRows * Rows + band * kFragmentRows; }

  Sum sums_[kDown][4 * kAcross] = {};
};

}  // namespace hpc::detail
