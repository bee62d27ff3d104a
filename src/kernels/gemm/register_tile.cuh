// A block's square tile of a product on the CUDA cores, with Patch x Patch sums in each thread's registers.
#pragma once

#include "kernels/gemm/problem.cuh"

namespace hpc::detail {

template <int Patch>
inline constexpr int kRegisterTileSide = 16 * Patch;

// Walks down a matrix of n columns.
template <class T>
struct MatrixCursor {
  const T* at;
  int64_t n;

  __device__ MatrixCursor from(int row, int column) const { return {at + row * n + column, n}; }
  __device__ T below(int rows) const { return at[rows * n]; }
  __device__ void descend(int rows) { at += rows * n; }
};

// `a` points at the tile's first row, in a matrix of k columns, and `corner` is like a MatrixCursor at its
// first column of B. Of the tile, only `height` rows and `width` columns exist. It sums `depth` products, and
// calls store(row, column, sum).
template <int Patch, class T, class Cursor, class Store>
__device__ void multiply_register_tile(const T* a, const Cursor& corner, int64_t k, int height, int width,
                                       int64_t depth, const Store& store) {
  constexpr int kSide = kRegisterTileSide<Patch>, kLoads = 4, kDepth = kLoads * kBlock / kSide;
  constexpr int kAStep = kBlock / kDepth, kBStep = kBlock / kSide;   // the rows between a thread's loads
  __shared__ __align__(16) DotSum<T> a_tiles[2][kDepth][kSide + 4];  // transposed, and padded
  __shared__ __align__(16) DotSum<T> b_tiles[2][kDepth][kSide];

  const int a_row = threadIdx.x / kDepth, a_d = threadIdx.x % kDepth;
  const int b_d = threadIdx.x / kSide, b_column = threadIdx.x % kSide;
  a += a_row * k + a_d;
  auto b = corner.from(b_d, b_column);
  T a_next[kLoads], b_next[kLoads];
  const auto fetch = [&](int left) {
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      a_next[i] = a_row + i * kAStep < height && a_d < left ? a[i * kAStep * k] : T{};
      b_next[i] = b_column < width && b_d + i * kBStep < left ? b.below(i * kBStep) : T{};
    }
    a += kDepth;
    b.descend(kDepth);
  };

  // A patch is made of runs of 4, so that neighbouring threads read neighbouring vectors.
  const auto row = [](int i) { return static_cast<int>(i / 4 * 64 + threadIdx.x / 16 * 4 + i % 4); };
  const auto column = [](int j) { return static_cast<int>(j / 4 * 64 + threadIdx.x % 16 * 4 + j % 4); };
  DotSum<T> sums[Patch][Patch] = {};
  fetch(at_most(depth, kDepth));
  for (int buffer = 0; depth > 0; buffer ^= 1) {
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      a_tiles[buffer][a_d][a_row + i * kAStep] = widen(a_next[i]);
      b_tiles[buffer][b_d + i * kBStep][b_column] = widen(b_next[i]);
    }
    depth -= kDepth;
    fetch(at_most(depth, kDepth));
    __syncthreads();
#pragma unroll 8
    for (int d = 0; d < kDepth; ++d) {
#pragma unroll
      for (int i = 0; i < Patch; ++i) {
#pragma unroll
        for (int j = 0; j < Patch; ++j)
          sums[i][j] += a_tiles[buffer][d][row(i)] * b_tiles[buffer][d][column(j)];
      }
    }
  }

#pragma unroll
  for (int i = 0; i < Patch; ++i) {
#pragma unroll
    for (int j = 0; j < Patch; ++j) {
      if (row(i) < height && column(j) < width) store(row(i), column(j), sums[i][j]);
    }
  }
}

}  // namespace hpc::detail
