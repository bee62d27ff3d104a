// How the words of a block's tile move between global memory, shared memory and the threads.
#pragma once

#include "backends/cuda/ring/ring.hpp"
#include "backends/ring_threads.hpp"

namespace lux::cuda {

__device__ __forceinline__ uint32_t first_word(uint32_t layout) {
  return ring::first_word(threadIdx.x, layout);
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
