// Step 6, and step 7 where there is no wgmma. They differ only in how the tiles arrive.
#include "kernels/gemm/steps.cuh"
#include "kernels/gemm/warp_tile.cuh"

namespace hpc::detail {
namespace {

struct alignas(kLineBytes) Stage {
  uint8_t a[kMmaTileSide * kLineBytes], b[kMmaTileSide * kLineBytes];
};

template <class Tile, class T>
__device__ void store_tile(const Tile& tile, const Output<T>& c, Corner block) {
  tile.for_each_band(block, [&](Corner at, const DotSum<T>* sums) {
    for_each_result_pair<kWarpColumns>(c, at, sums, [&](int row, int column, Pack<T, 2> pair) {
      pair.store(c.address(at.top + row, at.left + column), c.available(at.top + row, at.left + column, 2));
    });
  });
}

template <class T>
__global__ __launch_bounds__(kBlock) void mma_kernel(Operands operands, Output<T> c) {
  __shared__ Stage stage;
  if (!usable(operands.unsplittable)) return;
  const Corner at = Tiles<kMmaTileSide>::corner(c);
  WarpTile<T> tile;
  for_each_line(operands, at, stage.a, stage.b, swizzled, [&] { tile.multiply(stage.a, stage.b); });
  store_tile(tile, c, at);
}

constexpr int kStages = 3;  // 96 KiB, which every GPU from sm_80 on gives a block

template <class T>
__global__ __launch_bounds__(kBlock, kSumsByLine<T> ? 1 : 2) void cp_async_kernel(Operands operands,
                                                                                  Output<Source<T>> c) {
  extern __shared__ Stage stages[];
  if (!usable(operands.unsplittable)) return;
  const Corner at = Tiles<kMmaTileSide>::corner(c);
  const LineRange lines = operands.lines_of(blockIdx.y);
  TileShare a(operands.a, at.top, lines), b(operands.b, at.left, lines);
  WarpTile<T> tile;
  for (int line = 1 - kStages; line < lines.count; ++line) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();  // This line has come for all threads, and the one before it is free.
    Stage& ahead = stages[(line + kStages - 1) % kStages];
    a.start_copy(ahead.a);
    b.start_copy(ahead.b);
    __pipeline_commit();
    if (line >= 0) tile.multiply(stages[line % kStages].a, stages[line % kStages].b);
  }
  if (operands.slices.count == 1) return store_tile(tile, c, at);
  tile.for_each_band(at,
                     [&](Corner band, const auto& sums) { operands.slices.store(blockIdx.y, band, sums); });
}

}  // namespace

template <class T>
void mma_gemm(const Operands& operands, const Output<T>& c, cudaStream_t stream) {
  mma_kernel<<<Tiles<kMmaTileSide>::grid(c), kBlock, 0, stream>>>(operands, c);
  CUDA_CHECK_LAST();
}

template <class T>
void cp_async_gemm(const Operands& operands, const Output<Source<T>>& c, cudaStream_t stream) {
  constexpr int kBytes = kStages * sizeof(Stage);
  CUDA_CHECK(cudaFuncSetAttribute(cp_async_kernel<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  cp_async_kernel<T>
      <<<dim3(Tiles<kMmaTileSide>::grid(c), operands.slices.count), kBlock, kBytes, stream>>>(operands, c);
  CUDA_CHECK_LAST();
}

#define HPC_STEPS(T)                                                       \
  template void mma_gemm(const Operands&, const Output<T>&, cudaStream_t); \
  template void cp_async_gemm<T>(const Operands&, const Output<T>&, cudaStream_t);
HPC_EACH_GEMM_ELEMENT(HPC_STEPS)
template void cp_async_gemm<Thirds>(const Operands&, const Output<float>&, cudaStream_t);

}  // namespace hpc::detail
