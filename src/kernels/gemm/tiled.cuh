// A plain tiled product, for what cuBLASLt does not take: integers, and sides beyond its limit.
#pragma once

#include <algorithm>

#include "gemm/matmul.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"
#include "reduction/reduce.cuh"

namespace hpc::detail {

// A block makes a square tile of the result, and a thread a square patch of that.
inline constexpr int kTileSide = 64, kTileDepth = 16, kPatchSide = 4;

// Blocks are numbered as [slice of k, matrix, tile row, tile column].
struct TileGrid {
  gemm::Product product;
  Divisor matrices, down, across;
  int64_t slice_depth;
};

// With several slices the sums go to `partials`, as [slice, matrix, m, n]; otherwise that is null.
template <class T>
__global__ __launch_bounds__(kBlock) void tiled_matmul_kernel(const T* a, const T* b, T* c, Wide<T>* partials,
                                                              TileGrid grid,
                                                              const __grid_constant__ Locator batch) {
  __shared__ __align__(16) Wide<T> a_tile[kTileDepth][kTileSide + kPatchSide];  // transposed, and padded
  __shared__ __align__(16) Wide<T> b_tile[kTileDepth][kTileSide];
  const auto [m, n, k] = grid.product;
  const auto [strip, tile_column] = grid.across.divide(blockIdx.x);
  const auto [result, tile_row] = grid.down.divide(strip);
  const auto [slice, matrix] = grid.matrices.divide(result);
  const int64_t top = tile_row * kTileSide, left = tile_column * kTileSide;
  const int height = at_most(m - top, kTileSide), width = at_most(n - left, kTileSide);
  const Locator::Position at = batch(matrix);
  a += (at.a * m + top) * k;
  b += at.b * k * n + left;

  constexpr int kPatchesAcross = kTileSide / kPatchSide;
  const int patch_top = threadIdx.x / kPatchesAcross * kPatchSide;
  const int patch_left = threadIdx.x % kPatchesAcross * kPatchSide;
  Wide<T> sums[kPatchSide][kPatchSide] = {};
  const int64_t end = min(k, (slice + 1) * grid.slice_depth);
  for (int64_t from = slice * grid.slice_depth; from < end; from += kTileDepth) {
    const int depth = at_most(end - from, kTileDepth);
#pragma unroll
    for (int step = 0; step < kTileSide * kTileDepth / kBlock; ++step) {
      const int item = step * kBlock + threadIdx.x;
      const int row = item / kTileDepth, a_d = item % kTileDepth, b_d = item / kTileSide,
                column = item % kTileSide;
      a_tile[a_d][row] = row < height && a_d < depth ? widen(a[row * k + from + a_d]) : 0;
      b_tile[b_d][column] = column < width && b_d < depth ? widen(b[(from + b_d) * n + column]) : 0;
    }
    __syncthreads();
#pragma unroll 4
    for (int d = 0; d < kTileDepth; ++d) {
#pragma unroll
      for (int i = 0; i < kPatchSide; ++i) {
#pragma unroll
        for (int j = 0; j < kPatchSide; ++j)
          sums[i][j] += a_tile[d][patch_top + i] * b_tile[d][patch_left + j];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < kPatchSide; ++i) {
#pragma unroll
    for (int j = 0; j < kPatchSide; ++j) {
      if (patch_top + i >= height || patch_left + j >= width) continue;
      const int64_t index = (result * m + top + patch_top + i) * n + left + patch_left + j;
      if (partials != nullptr) {
        partials[index] = sums[i][j];
      } else {
        c[index] = static_cast<T>(sums[i][j]);
      }
    }
  }
}

// T is a float or unsigned. When the tiles are too few to fill a GPU, k is cut into slices.
template <class T>
void tiled_matmul(const T* a, const T* b, T* c, gemm::Product product, const Broadcast& layout,
                  cudaStream_t stream, const Allocator& allocator) {
  constexpr int64_t kEnoughBlocks = 1024, kThinnestSlice = 512;
  const Locator batch(layout);
  const int64_t down = divide_up(product.m, kTileSide), across = divide_up(product.n, kTileSide);
  const int64_t tiles = batch.count() * down * across, results = batch.count() * product.m * product.n;
  const int64_t depth = std::max(kThinnestSlice, divide_up(product.k, divide_up(kEnoughBlocks, tiles)));
  const int64_t slices = divide_up(product.k, depth);

  const Workspace<Wide<T>> partials(slices > 1 ? slices * results : 0, stream, allocator);
  const TileGrid grid{product, Divisor(batch.count()), Divisor(down), Divisor(across), depth};
  tiled_matmul_kernel<<<grid_for(slices * tiles, 1), kBlock, 0, stream>>>(a, b, c, partials.data(), grid,
                                                                          batch);
  CUDA_CHECK_LAST();
  if (slices > 1) {
    reduction::reduce(reduction::Reduction::Sum, partials.data(), c, {1, slices, results}, stream, allocator);
  }
}

}  // namespace hpc::detail
