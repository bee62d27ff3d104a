// Step 6, and step 7 where there is no wgmma. They differ only in how the tiles arrive.
#include <cuda_pipeline_primitives.h>

#include "kernels/gemm/fragments.cuh"
#include "kernels/gemm/steps.cuh"
#include "kernels/gemm/tile_share.cuh"

namespace hpc::detail {
namespace {

struct alignas(kLineBytes) Stage {
  uint8_t a[kMmaTileSide * kLineBytes], b[kMmaTileSide * kLineBytes];
};

template <class T>
class WarpTile {
 public:
  __device__ void multiply(const Stage& stage) {
    const int lane = threadIdx.x % kWarp;
    uint32_t b[kAcross][2][4];  // each holds two slices
#pragma unroll
    for (int v = 0; v < 2 * kAcross; ++v)
      load_matrices(b[v / 2][v % 2],
                    stage.b + swizzled(warp_left() + v / 2 * 8 + lane % 8, v % 2 * 4 + lane / 8));
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      uint32_t a[4][4];
#pragma unroll
      for (int slice = 0; slice < 4; ++slice)
        load_matrices(a[slice], stage.a + swizzled(warp_top() + i * 16 + lane % 16, 2 * slice + lane / 16));
      DotSum<T> line[4 * kAcross] = {};
      DotSum<T>* target = kSumsByLine<T> ? line : sums_[i];
      for_each_term<T>([&](int a_slice, int b_slice, bool) {
#pragma unroll
        for (int j = 0; j < kAcross; ++j)
          mma<T>(target + 4 * j, a[a_slice], &b[j][b_slice / 2][b_slice % 2 * 2]);
      });
      if constexpr (kSumsByLine<T>) {
#pragma unroll
        for (int v = 0; v < 4 * kAcross; ++v) sums_[i][v] += line[v];
      }
    }
  }

  __device__ void store(const Output<T>& c, Corner at) const {
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      const int64_t top = at.top + warp_top() + i * kFragmentRows, left = at.left + warp_left();
      for_each_result_pair<kWarpColumns>(c, {top, left}, sums_[i], [&](int row, int column, Pack<T, 2> pair) {
        pair.store(c.address(top + row, left + column), c.available(top + row, left + column, 2));
      });
    }
  }

 private:
  static constexpr int kDown = kWarpRows / 16, kAcross = kWarpColumns / 8;

  DotSum<T> sums_[kDown][4 * kAcross] = {};
};

template <class T>
__global__ __launch_bounds__(kBlock) void mma_kernel(Operands operands, Output<T> c) {
  __shared__ Stage stage;
  if (!operands.usable()) return;
  const Corner at = Tiles<kMmaTileSide>::corner(c);
  WarpTile<T> tile;
  for_each_line(operands, at, stage.a, stage.b, swizzled, [&] { tile.multiply(stage); });
  tile.store(c, at);
}

constexpr int kStages = 3;  // 96 KiB, which every GPU from sm_80 on gives a block

__device__ void start_copy(uint8_t* tile, TileShare& share) {
  share.take_line([&](int i, const uint4* chunk, bool exists) {
    auto* place = reinterpret_cast<uint4*>(tile + swizzled(TileShare::row(i), TileShare::chunk()));
    if (exists) {
      __pipeline_memcpy_async(place, chunk, kChunkBytes);
    } else {
      *place = {};
    }
  });
}

template <class T>
__global__ __launch_bounds__(kBlock, kSumsByLine<T> ? 1 : 2) void cp_async_kernel(Operands operands,
                                                                                  Output<T> c) {
  extern __shared__ Stage stages[];
  if (!operands.usable()) return;
  const Corner at = Tiles<kMmaTileSide>::corner(c);
  TileShare a(operands.a, at.top), b(operands.b, at.left);
  WarpTile<T> tile;
  for (int line = 1 - kStages; line < operands.lines(); ++line) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();  // This line has come for all threads, and the one before it is free.
    Stage& ahead = stages[(line + kStages - 1) % kStages];
    start_copy(ahead.a, a);
    start_copy(ahead.b, b);
    __pipeline_commit();
    if (line >= 0) tile.multiply(stages[line % kStages]);
  }
  tile.store(c, at);
}

}  // namespace

template <class T>
void mma_gemm(const Operands& operands, const Output<T>& c, cudaStream_t stream) {
  mma_kernel<<<Tiles<kMmaTileSide>::grid(c), kBlock, 0, stream>>>(operands, c);
  CUDA_CHECK_LAST();
}

template <class T>
void cp_async_gemm(const Operands& operands, const Output<T>& c, cudaStream_t stream) {
  constexpr int kBytes = kStages * sizeof(Stage);
  CUDA_CHECK(cudaFuncSetAttribute(cp_async_kernel<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  cp_async_kernel<<<Tiles<kMmaTileSide>::grid(c), kBlock, kBytes, stream>>>(operands, c);
  CUDA_CHECK_LAST();
}

#define HPC_STEPS(T)                                                       \
  template void mma_gemm(const Operands&, const Output<T>&, cudaStream_t); \
  template void cp_async_gemm(const Operands&, const Output<T>&, cudaStream_t);
HPC_EACH_GEMM_ELEMENT(HPC_STEPS)

}  // namespace hpc::detail
