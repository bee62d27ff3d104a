// Reversing axes is one matrix transposition. The leading axes are its rows, numbered in the output's order,
// and the trailing axes its columns, numbered in the input's; so a row is contiguous in the input, and a
// column in the output. In each side's Locator, `a` is the offset in the input and `b` the one in the output.
#include "elementwise/transpose.cuh"

#include <algorithm>

#include "kernels/common/enqueue.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::elementwise {
namespace {

using namespace detail;

constexpr int kTile = 64;
constexpr int kTall = 2 * kTile;
constexpr int kThin = 8;  // A side up to this long would leave a tile almost empty.

// It spreads a column of a tile over the banks.
template <class T>
constexpr int kPadding = sizeof(T) < 4 ? 4 / sizeof(T) : 1;

// For two long axes. Single elements coalesce at any alignment, and a thread has 32 of them in flight. Here
// and below, neighbouring blocks write neighbouring memory, which matters more than where they read. With
// Pairs, a T is two 16-bit elements, `cols` counts those, and `rows` is even.
template <class T, bool Pairs>
__global__ __launch_bounds__(kBlock) void matrix_kernel(const T* input, T* output, int64_t rows, int64_t cols,
                                                        Divisor tiles_down) {
  constexpr int kLines = kBlock / kWarp, kEach = kTall * kTile / kBlock;
  __shared__ T tile[kTall][kTile + kPadding<T>];
  const auto [across, down] = tiles_down.divide(blockIdx.x);
  const int64_t top = down * kTall, left = across * kTile;
  const int x = threadIdx.x, y = threadIdx.y;
  const int height = at_most(rows - top, kTall), width = at_most(cols - left, kTile);
  input += (top + y) * cols + left + x;
  T held[kEach];
  await_stream();
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    const int row = i * kWarp / kTile * kLines, column = i * kWarp % kTile;
    held[i] = row + y < height && column + x < width ? input[row * cols + column] : T{};
  }
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    const int row = i * kWarp / kTile * kLines + y;
    tile[Pairs ? row % 2 * kTall / 2 + row / 2 : row][i * kWarp % kTile + x] = held[i];
  }
  __syncthreads();
  if constexpr (Pairs) {
    output += (left + y) * rows + top / 2 + x;
#pragma unroll
    for (int i = 0; i < kEach / 2; ++i) {
      const int column = i / 2 * kLines, pair = i % 2 * kWarp;
      if (2 * (pair + x) >= height || column + y >= width) continue;
      const T even = tile[pair + x][column + y], odd = tile[kTall / 2 + pair + x][column + y];
      output[column * rows + pair] = __byte_perm(even, odd, 0x5410);
      output[column * rows + rows / 2 + pair] = __byte_perm(even, odd, 0x7632);
    }
  } else {
    output += (left + y) * rows + top + x;
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      const int column = i * kWarp / kTall * kLines, row = i * kWarp % kTall;
      if (row + x < height && column + y < width) output[column * rows + row] = tile[row + x][column + y];
    }
  }
}

template <bool Pairs, class T>
void turn_matrix(const T* input, T* output, int64_t rows, int64_t cols, cudaStream_t stream) {
  const int64_t down = divide_up(rows, kTall);
  const Grid grid{grid_for(down * divide_up(cols, kTile), 1), {kWarp, kBlock / kWarp}};
  enqueue(matrix_kernel<T, Pairs>, grid, stream, input, output, rows, cols, Divisor(down));
}

template <class T>
__global__ __launch_bounds__(kBlock) void tiled_kernel(const T* input, T* output, Divisor tiles_down,
                                                       const __grid_constant__ Locator rows,
                                                       const __grid_constant__ Locator columns) {
  constexpr int N = kPack<T>, kLanes = kTile / N, kLinesAtOnce = kBlock / kLanes,
                kSteps = kTile / kLinesAtOnce;
  __shared__ T tile[kTile][kTile + kPadding<T>];

  const auto [across, down] = tiles_down.divide(blockIdx.x);
  const int64_t top = down * kTile, left = across * kTile;
  const int height = at_most(rows.count() - top, kTile), width = at_most(columns.count() - left, kTile);
  const int line = threadIdx.x / kLanes, along = threadIdx.x % kLanes * N;

  const T* sources[kSteps];
#pragma unroll
  for (int step = 0; step < kSteps; ++step)
    sources[step] = input + rows(top + line + step * kLinesAtOnce).a + left + along;
  Pack<T> packs[kSteps];
  Pack<T>::load(
      packs, [&](int step) { return sources[step]; },
      [&](int step) { return line + step * kLinesAtOnce < height ? width - along : 0; });
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
#pragma unroll
    for (int i = 0; i < N; ++i) tile[line + step * kLinesAtOnce][along + i] = packs[step][i];
  }
  __syncthreads();
  for (int column = line; column < width; column += kLinesAtOnce) {
    Pack<T>::of([&](int i) {
      return tile[along + i][column];
    }).store(output + columns(left + column).b + top + along, height - along);
  }
}

// A thread moves all elements of one index of the long side.
template <class T>
__global__ __launch_bounds__(kBlock) void thin_kernel(const T* input, T* output,
                                                      const __grid_constant__ Locator long_side,
                                                      const __grid_constant__ Locator short_side) {
  if (thread_index() >= long_side.count()) return;
  const Locator::Position base = long_side(thread_index());
  for (int i = 0; i < short_side.count(); ++i) {
    const Locator::Position at = short_side(i);
    output[base.b + at.b] = input[base.a + at.a];
  }
}

}  // namespace

template <Word T>
void reverse_axes(const T* input, T* output, const Shape& shape, cudaStream_t stream) {
  const Arguments check("reverse_axes");
  check.pointer("input", input);
  check.pointer("output", output);
  const int64_t count = check.sizes("shape", shape);
  check.require(shape.ndim >= 2, "shape", "must have at least two dimensions");

  if constexpr (sizeof(T) <= 4) {  // A tile of longer elements would not fit.
    if (const int64_t rows = shape.dims[0], cols = count / rows;
        shape.ndim == 2 && rows >= kTall && cols >= kTile) {
      const auto addresses = reinterpret_cast<uintptr_t>(input) | reinterpret_cast<uintptr_t>(output);
      if (sizeof(T) == 2 && (rows | cols) % 2 == 0 && addresses % 4 == 0) {
        return turn_matrix<true>(reinterpret_cast<const uint32_t*>(input),
                                 reinterpret_cast<uint32_t*>(output), rows, cols / 2, stream);
      }
      return turn_matrix<false>(input, output, rows, cols, stream);
    }
  }

  // The product of the axes before d: axis d's stride in the output.
  int64_t before[kMaxDims + 1] = {1};
  for (int d = 0; d < shape.ndim; ++d) before[d + 1] = before[d] * shape.dims[d];
  const auto shorter_side = [&](int split) { return std::min(before[split], count / before[split]); };
  int split = 1;
  for (int d = 2; d < shape.ndim; ++d) split = shorter_side(d) > shorter_side(split) ? d : split;

  Locator rows, columns;
  const auto add = [&](Locator& side, int d) {
    side.add_outer_axis(shape.dims[d], count / before[d + 1], before[d]);
  };
  for (int d = 0; d < split; ++d) add(rows, d);
  for (int d = shape.ndim - 1; d >= split; --d) add(columns, d);

  if (shorter_side(split) <= kThin) {
    if (rows.count() < columns.count()) std::swap(rows, columns);
    thin_kernel<<<grid_for(rows.count(), kBlock), kBlock, 0, stream>>>(input, output, rows, columns);
  } else {
    const int64_t down = divide_up(rows.count(), kTile), tiles = down * divide_up(columns.count(), kTile);
    tiled_kernel<<<grid_for(tiles, 1), kBlock, 0, stream>>>(input, output, Divisor(down), rows, columns);
  }
  CUDA_CHECK_LAST();
}

#define HPC_REVERSE_AXES(T) template void reverse_axes(const T*, T*, const Shape&, cudaStream_t);
HPC_EACH_WORD(HPC_REVERSE_AXES)

}  // namespace hpc::elementwise
