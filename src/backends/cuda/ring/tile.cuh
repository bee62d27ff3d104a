// How the words of a block's tile lie in its polynomial, in shared memory and in the threads.
#pragma once

#include <array>
#include <cstdint>

#include "math/portability.hpp"

namespace lux::cuda {

inline constexpr uint32_t kTileBits = 12, kThreadWords = 16;

using ThreadWords = std::array<uint64_t, kThreadWords>;

// Rows of 2^column_bits words, 2^row_shift apart. A polynomial has at most 2^32 words.
struct TileMap {
  uint32_t tile_bits, column_bits, row_shift;

  LUX_INLINE uint32_t offset(uint32_t word) const {
    return (word >> column_bits << row_shift) + (word & ((1U << column_bits) - 1));
  }
  LUX_INLINE uint32_t start(uint32_t tile) const {
    const uint32_t across = row_shift - column_bits, column = tile & ((1U << across) - 1);
    return ((tile - column) << tile_bits) + (column << column_bits);
  }
};

// A *layout* is the lowest of the four bits of a tile's index in which a thread's words differ. Values are
// read and written in the least one that moves whole cache lines.
inline constexpr uint32_t kValueLayout = 4;

__device__ __forceinline__ uint32_t first_word(uint32_t layout) {
  return threadIdx.x + (threadIdx.x >> layout << layout) * (kThreadWords - 1);
}

template <class Body>
__device__ __forceinline__ void each_word(const Body& body) {
  LUX_UNROLL
  for (uint32_t i = 0; i < kThreadWords; ++i) body(i);
}

// body(i, address) for a thread's words in global memory. The commonest strides get constant offsets.
template <class Word, class Body>
__device__ __forceinline__ void each_global(Word* first, size_t stride, const Body& body) {
  const auto visit = [&](size_t known) { each_word([&](uint32_t i) { body(i, first + i * known); }); };
  stride == 16 ? visit(16) : stride == 256 ? visit(256) : visit(stride);
}

// The gaps keep every layout free of bank conflicts.
LUX_INLINE uint32_t padded(uint32_t word) { return word + word / 16; }

__device__ __forceinline__ uint64_t* shared_word(uint32_t word) {
  extern __shared__ uint64_t tile_words[];
  return tile_words + padded(word);
}

__device__ __forceinline__ void put(const ThreadWords& x, uint32_t layout) {
  uint64_t* first = shared_word(first_word(layout));
  each_word([&](uint32_t i) { first[i * padded(1U << layout)] = x[i]; });
}

__device__ __forceinline__ void take(ThreadWords& x, uint32_t layout) {
  const uint64_t* first = shared_word(first_word(layout));
  each_word([&](uint32_t i) { x[i] = first[i * padded(1U << layout)]; });
}

// A thread overwrites only the words that it last took, so one barrier is enough. In the layouts up to 5 a
// warp has the same words.
__device__ __forceinline__ void exchange(ThreadWords& x, uint32_t from, uint32_t to) {
  put(x, from);
  max(from, to) <= 5 ? __syncwarp() : __syncthreads();
  take(x, to);
}

template <uint32_t From, uint32_t To>
__device__ __forceinline__ void exchange(ThreadWords& x) {
  exchange(x, From, To);
  // Or the compiler merges the loads of different layouts, and computes the address of each.
  asm volatile("// %0" ::"n"(To) : "memory");
}

// From layout 0 to kValueLayout with the indices' bits reversed, or back.
template <bool Back>
__device__ __forceinline__ void exchange_reversed(ThreadWords& x, uint32_t tile_bits) {
  const uint32_t thread_bits = tile_bits - 4;
  uint64_t* first = shared_word(__brev(threadIdx.x) >> (32 - thread_bits));
  const auto word = [&](uint32_t i) -> uint64_t& {
    return first[(__brev(i) >> 28) * padded(1U << thread_bits)];
  };
  if (Back) put(x, kValueLayout);
  __syncthreads();
  each_word([&](uint32_t i) { Back ? x[i] = word(i) : word(i) = x[i]; });
  __syncthreads();
  if (!Back) take(x, kValueLayout);
}

}  // namespace lux::cuda
