// The levels of transpose. Elements are only moved, so types of one size share their kernels.
#include "elementwise/transpose.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::elementwise {
namespace {

using namespace detail;

constexpr int kTile = kWarp, kLines = kBlock / kWarp;

// The reads coalesce, but each write of a warp goes to another row.
template <class T>
__global__ void naive_kernel(const T* input, T* output, int64_t rows, Divisor cols) {
  const auto [row, column] = cols.divide(thread_index());
  if (row < rows) output[column * rows + row] = input[thread_index()];
}

// A tile is turned in shared memory, so that both sides coalesce. A column of it lies in one or two banks,
// and is read element by element, unless padding shifts each row by a bank.
template <bool Padded, class T>
__global__ void tile_kernel(const T* input, T* output, int64_t rows, int64_t cols, Divisor tiles_down) {
  __shared__ T tile[kTile][kTile + (Padded ? 4 / sizeof(T) : 0)];
  const auto [across, down] = tiles_down.divide(blockIdx.x);
  const int64_t top = down * kTile, left = across * kTile;
  const unsigned x = threadIdx.x;
#pragma unroll
  for (int line = 0; line < kTile; line += kLines) {
    const unsigned y = line + threadIdx.y;
    if (top + y < rows && left + x < cols) tile[y][x] = input[(top + y) * cols + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int line = 0; line < kTile; line += kLines) {
    const unsigned y = line + threadIdx.y;
    if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
  }
}

}  // namespace

template <Float T, TransposeOpt Opt>
void transpose(const T* input, T* output, int rows, int cols, cudaStream_t stream) {
  const Arguments check("transpose");
  check.pointer("input", input);
  check.pointer("output", output);
  check.require(input != output, "output", "may not be input");
  const Shape shape{2, {rows, cols}};
  check.sizes("rows by cols", shape);
  const auto* from = reinterpret_cast<const Bits<sizeof(T)>*>(input);
  auto* to = reinterpret_cast<Bits<sizeof(T)>*>(output);
  if constexpr (Opt == TransposeOpt::Best) {
    reverse_axes(from, to, shape, stream);
  } else if constexpr (Opt == TransposeOpt::Naive) {
    naive_kernel<<<grid_for(int64_t{rows} * cols, kBlock), kBlock, 0, stream>>>(from, to, rows,
                                                                                Divisor(cols));
  } else {
    const int64_t down = divide_up(rows, kTile);
    const unsigned tiles = grid_for(down * divide_up(cols, kTile), 1);
    tile_kernel<Opt == TransposeOpt::SharedMemPadded>
        <<<tiles, dim3(kTile, kLines), 0, stream>>>(from, to, rows, cols, Divisor(down));
  }
  CUDA_CHECK_LAST();
}

#define HPC_LEVEL(T, Opt) template void transpose<T, TransposeOpt::Opt>(const T*, T*, int, int, cudaStream_t);
#define HPC_LEVELS(T) \
  HPC_LEVEL(T, Naive) HPC_LEVEL(T, SharedMemory) HPC_LEVEL(T, SharedMemPadded) HPC_LEVEL(T, Best)
HPC_EACH_FLOAT(HPC_LEVELS)

}  // namespace hpc::elementwise
