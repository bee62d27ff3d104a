// How steps 5 to 7 divide a block's square tile among its threads, where they do not use TMA.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <climits>

#include "kernels/gemm/operands.cuh"

namespace hpc::detail {

inline constexpr int kMmaTileSide = 128;
// The 8 warps lie 2 down and 4 across.
inline constexpr int kWarpRows = 64, kWarpColumns = 32;

__device__ inline int warp_top() { return threadIdx.x / kWarp / 4 * kWarpRows; }
__device__ inline int warp_left() { return threadIdx.x / kWarp % 4 * kWarpColumns; }

// A thread's share of an operand's tile: the same chunk of a few rows, line after line.
class TileShare {
 public:
  static constexpr int kStep = kBlock / kLineChunks, kRows = kMmaTileSide / kStep;

  __device__ static int chunk() { return threadIdx.x % kLineChunks; }
  __device__ static int row(int i) { return threadIdx.x / kLineChunks + i * kStep; }

  __device__ TileShare(const Operand& operand, int64_t first_row, LineRange lines = {0, INT_MAX})
      : operand_(operand),
        next_(operand.data + (first_row + row(0)) * operand.row_bytes + int64_t{lines.first} * kLineBytes +
              chunk() * kChunkBytes),
        rows_(at_most(operand.rows - first_row - row(0), kMmaTileSide)),
        lines_(
            at_most((operand.row_bytes - chunk() * kChunkBytes + kLineBytes - 1) / kLineBytes - lines.first,
                    lines.count)) {}

  // Calls take(i, chunk, whether it exists) for each row of the next line.
  template <class Take>
  __device__ void take_line(const Take& take) {
#pragma unroll
    for (int i = 0; i < kRows; ++i)
      take(i, reinterpret_cast<const uint4*>(next_ + i * kStep * operand_.row_bytes),
           lines_ > 0 && i * kStep < rows_);
    next_ += kLineBytes;
    --lines_;
  }

  // Starts cp.async copies of the next line into a swizzled tile of so many rows.
  __device__ void start_copy(uint8_t* tile, int rows = kMmaTileSide) {
    take_line([&](int i, const uint4* source, bool exists) {
      if (i * kStep >= rows) return;
      auto* place = reinterpret_cast<uint4*>(tile + swizzled(row(i), chunk()));
      if (exists) {
        __pipeline_memcpy_async(place, source, kChunkBytes);
      } else {
        *place = {};
      }
    });
  }

 private:
  const Operand& operand_;
  const uint8_t* next_;
  int rows_, lines_;
};

// Calls multiply() once for each line of k, with that line of both operands in the tiles, whose layout is
// offset(row, chunk). The next line is on its way to registers meanwhile.
template <class Offset, class Multiply>
__device__ void for_each_line(const Operands& operands, Corner at, uint8_t* a_tile, uint8_t* b_tile,
                              const Offset& offset, const Multiply& multiply) {
  TileShare a(operands.a, at.top), b(operands.b, at.left);
  uint4 a_chunks[TileShare::kRows], b_chunks[TileShare::kRows];
  const auto fetch = [&] {
    a.take_line([&](int i, const uint4* chunk, bool exists) { a_chunks[i] = exists ? *chunk : uint4{}; });
    b.take_line([&](int i, const uint4* chunk, bool exists) { b_chunks[i] = exists ? *chunk : uint4{}; });
  };
  fetch();
  for (int line = 0; line < operands.lines(); ++line) {
#pragma unroll
    for (int i = 0; i < TileShare::kRows; ++i) {
      const int place = offset(TileShare::row(i), TileShare::chunk());
      *reinterpret_cast<uint4*>(a_tile + place) = a_chunks[i];
      *reinterpret_cast<uint4*>(b_tile + place) = b_chunks[i];
    }
    fetch();  // Past the barrier, the compiler would delay it until after the products.
    __syncthreads();
    multiply();
    __syncthreads();
  }
}

}  // namespace hpc::detail
