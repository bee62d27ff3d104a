// Step 5.
#include <mma.h>

#include "kernels/gemm/steps.cuh"
#include "kernels/gemm/tile_share.cuh"

namespace hpc::detail {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int kSide = 16, kDown = kWarpRows / kSide, kAcross = kWarpColumns / kSide;  // in fragments

template <class T>
__global__ __launch_bounds__(kBlock) void wmma_kernel(Operands operands, Output<T> c) {
  constexpr int kDepth = kSplit<T> ? 8 : 16, kSlice = kDepth * sizeof(T), kSlices = kLineBytes / kSlice;
  using Element = std::conditional_t<kSplit<T>, wmma::precision::tf32, T>;
  using Sums = wmma::fragment<wmma::accumulator, kSide, kSide, kDepth, DotSum<T>>;
  // WMMA wants each fragment 32-byte aligned, so a tile is stored slice by slice.
  constexpr int kPlane = kMmaTileSide * kSlice + 32;
  __shared__ __align__(32) uint8_t a_tile[kSlices * kPlane], b_tile[kSlices * kPlane];
  __shared__ __align__(32) DotSum<T> results[kBlock / kWarp][kSide * kSide];
  const auto offset = [](int row, int chunk) {
    return chunk * kChunkBytes / kSlice * kPlane + row * kSlice + chunk * kChunkBytes % kSlice;
  };
  const auto slice_of = [](const uint8_t* tile, int row, int slice) {
    return reinterpret_cast<const T*>(tile + slice * kPlane + row * kSlice);
  };
  if (!usable(operands.unsplittable)) return;
  const Corner at = Tiles<kMmaTileSide>::corner(c);

  Sums sums[kDown * kAcross];
  for (Sums& fragment : sums) wmma::fill_fragment(fragment, 0);
  for_each_line(operands, at, a_tile, b_tile, offset, [&] {
#pragma unroll
    for (int f = 0; f < kDown * kAcross; ++f) {
      Sums line;
      wmma::fill_fragment(line, 0);
      Sums& target = kSumsByLine<T> ? line : sums[f];
      for_each_term<T, kSlices>([&](int a_slice, int b_slice, bool) {
        wmma::fragment<wmma::matrix_a, kSide, kSide, kDepth, Element, wmma::row_major> a;
        wmma::fragment<wmma::matrix_b, kSide, kSide, kDepth, Element, wmma::col_major> b;
        wmma::load_matrix_sync(a, slice_of(a_tile, warp_top() + f / kAcross * kSide, a_slice), kDepth);
        wmma::load_matrix_sync(b, slice_of(b_tile, warp_left() + f % kAcross * kSide, b_slice), kDepth);
        wmma::mma_sync(target, a, b, target);
      });
      if constexpr (kSumsByLine<T>) {
        for (int i = 0; i < line.num_elements; ++i) sums[f].x[i] += line.x[i];
      }
    }
  });

  // WMMA hides which lane holds which sum, so they leave through shared memory.
  DotSum<T>* mine = results[threadIdx.x / kWarp];
#pragma unroll
  for (int f = 0; f < kDown * kAcross; ++f) {
    wmma::store_matrix_sync(mine, sums[f], kSide, wmma::mem_row_major);
    __syncwarp();
    const int64_t top = at.top + warp_top() + f / kAcross * kSide,
                  left = at.left + warp_left() + f % kAcross * kSide;
#pragma unroll 1
    for (int i = threadIdx.x % kWarp; i < kSide * kSide; i += kWarp)
      c.store(top + i / kSide, left + i % kSide, mine[i]);
    __syncwarp();
  }
}

}  // namespace

template <class T>
void wmma_gemm(const Operands& operands, const Output<T>& c, cudaStream_t stream) {
  wmma_kernel<<<Tiles<kMmaTileSide>::grid(c), kBlock, 0, stream>>>(operands, c);
  CUDA_CHECK_LAST();
}

#define HPC_STEP(T) template void wmma_gemm(const Operands&, const Output<T>&, cudaStream_t);
HPC_EACH_GEMM_ELEMENT(HPC_STEP)

}  // namespace hpc::detail
