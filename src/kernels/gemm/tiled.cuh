// A plain tiled product, for what cuBLASLt does not take: integers, and sides beyond its limit.
#pragma once

#include <algorithm>

#include "gemm/matmul.cuh"
#include "kernels/gemm/register_tile.cuh"
#include "reduction/reduce.cuh"

namespace hpc::detail {

inline constexpr int kPatchSide = 4, kTileSide = kRegisterTileSide<kPatchSide>;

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
  const auto [m, n, k] = grid.product;
  const auto [strip, tile_column] = grid.across.divide(blockIdx.x);
  const auto [result, tile_row] = grid.down.divide(strip);
  const auto [slice, matrix] = grid.matrices.divide(result);
  const int64_t top = tile_row * kTileSide, left = tile_column * kTileSide;
  const int height = at_most(m - top, kTileSide), width = at_most(n - left, kTileSide);
  const Locator::Position at = batch(matrix);
  const int64_t from = slice * grid.slice_depth, corner = (result * m + top) * n + left;
  multiply_register_tile<kPatchSide>(a + (at.a * m + top) * k + from,
                                     MatrixCursor<T>{b + (at.b * k + from) * n + left, n}, k, height, width,
                                     min(k - from, grid.slice_depth), [&](int row, int column, Wide<T> sum) {
                                       const int64_t index = corner + row * grid.product.n + column;
                                       if (partials != nullptr) {
                                         partials[index] = sum;
                                       } else {
                                         c[index] = static_cast<T>(sum);
                                       }
                                     });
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
