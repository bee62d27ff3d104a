#include "kernels/common/device.cuh"
#include "kernels/common/enqueue.cuh"
#include "kernels/convolution/problem.cuh"
#include "kernels/gemm/register_tile.cuh"

namespace hpc::detail {
namespace {

constexpr int kPatch = 8, kSide = kRegisterTileSide<kPatch>;

struct WindowCursor {
  const Convolution<float>& conv;
  Window<float> window;
  int64_t row;

  __device__ float below(int rows) const { return window[conv.tap(row + rows)]; }
  __device__ void descend(int rows) { row += rows; }
};

struct TileCorner {
  const Convolution<float>& conv;
  int64_t left;

  __device__ WindowCursor from(int row, int column) const {
    return {conv, {conv, conv.origin(left + column)}, row};
  }
};

// It seldom has work, and a grid of one wave ends soonest.
__global__ __launch_bounds__(kBlock, 2) void plain_kernel(const __grid_constant__ Convolution<float> conv,
                                                          unsigned tiles, const int* only_if) {
  await_stream();
  if (*only_if == 0) return;
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const Corner at = Tiles<kSide>::corner(conv.c, tile);
    multiply_register_tile<kPatch>(
        conv.weight + at.top * conv.k(), TileCorner{conv, at.left}, conv.k(),
        at_most(conv.c.m - at.top, kSide), at_most(conv.c.n - at.left, kSide), conv.k(),
        [&](int row, int column, float sum) { *conv.c.address(at.top + row, at.left + column) = sum; });
    __syncthreads();
  }
}

}  // namespace

void plain_convolution(const Convolution<float>& conv, const int* only_if, cudaStream_t stream) {
  const unsigned tiles = Tiles<kSide>::grid(conv.c),
                 wave = 2 * device_attribute(cudaDevAttrMultiProcessorCount);
  enqueue(plain_kernel, {std::min(tiles, wave), kBlock}, stream, conv, tiles, only_if);
}

}  // namespace hpc::detail
