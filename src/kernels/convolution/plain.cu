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

__global__ __launch_bounds__(kBlock) void plain_kernel(const __grid_constant__ Convolution<float> conv,
                                                       const int* only_if) {
  await_stream();
  if (*only_if == 0) return;
  const Corner at = Tiles<kSide>::corner(conv.c);
  multiply_register_tile<kPatch>(
      conv.weight + at.top * conv.k(), TileCorner{conv, at.left}, conv.k(), at_most(conv.c.m - at.top, kSide),
      at_most(conv.c.n - at.left, kSide), conv.k(),
      [&](int row, int column, float sum) { *conv.c.address(at.top + row, at.left + column) = sum; });
}

}  // namespace

void plain_convolution(const Convolution<float>& conv, const int* only_if, cudaStream_t stream) {
  enqueue(plain_kernel, {Tiles<kSide>::grid(conv.c), kBlock}, stream, conv, only_if);
}

}  // namespace hpc::detail
