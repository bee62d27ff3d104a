// The Machine of math/lattice for a warp.
#pragma once

#include "backends/lattice_thread.hpp"

namespace lux::cuda::lattice {

using math::lattice::kDegree, math::lattice::kWarp;

inline constexpr unsigned kAllThreads = ~0U;

__device__ __forceinline__ unsigned thread_in_warp() { return threadIdx.x % kWarp; }

struct Warp {
  static __device__ __forceinline__ unsigned thread() { return thread_in_warp(); }

  template <class Word>
  static __device__ __forceinline__ Word of_partner(Word word, unsigned mask) {
    return {__shfl_xor_sync(kAllThreads, word.even, mask), __shfl_xor_sync(kAllThreads, word.odd, mask)};
  }

  static __device__ __forceinline__ int32_t or_of_all(int32_t value) {
    return __reduce_or_sync(kAllThreads, value);
  }

  // In global memory, since the threads read different entries.
  template <const auto& Table>
  static __device__ __forceinline__ const auto* table() {
    alignas(16) static __device__ const std::remove_cvref_t<decltype(Table)> copy = Table;
    return copy.data();
  }

  static __device__ __forceinline__ int2 read_two(const int32_t* values) {
    return __ldg(reinterpret_cast<const int2*>(values));
  }

  template <class Scalar>
  static __device__ __forceinline__ auto read_four(const Scalar* values) {
    return __ldg(reinterpret_cast<const std::conditional_t<sizeof(Scalar) == 4, int4, short4>*>(values));
  }

  // They touch at most four bytes in ML-KEM, and five in ML-DSA.
  template <class Word>
  static __device__ __forceinline__ Word two_fields(const uint8_t* fields, uint32_t bits, uint32_t pair) {
    const uint32_t first = 2 * pair * bits, skipped = first % 8, mask = (1U << bits) - 1;
    const uint8_t* bytes = fields + first / 8;
    const auto byte = [&](uint32_t i) -> uint32_t {
      return i == 0 || 8 * i < skipped + 2 * bits ? __ldg(bytes + i) : 0;
    };
    const uint32_t low = byte(0) + (byte(1) << 8) + (byte(2) << 16) + (byte(3) << 24),
                   high = Word::kWidth == 32 ? byte(4) : 0;
    return Word((low >> skipped) & mask, __funnelshift_r(low, high, skipped + bits) & mask);
  }
};

template <class Ring>
struct Machine : math::lattice::WarpMachine<Ring, Warp> {
  using Scalar = typename Ring::Scalar;
  using Polynomial = typename math::lattice::WarpMachine<Ring, Warp>::Polynomial;

  static __device__ __forceinline__ void prefetch(const Scalar* entries, uint32_t count) {
    constexpr uint32_t kLine = 128 / sizeof(Scalar);
    LUX_NO_UNROLL
    for (uint32_t at = thread_in_warp() * kLine; at < count * Machine::kEntrySize; at += kWarp * kLine) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(entries + at)));
    }
  }

  // Four threads hold a whole number of bytes.
  static __device__ __forceinline__ void pack(const Polynomial& p, uint32_t bits, uint8_t* fields) {
    const uint32_t place = threadIdx.x % 4;
    for (uint32_t w = 0; w < p.size(); ++w) {
      const uint32_t two = p[w].even | p[w].odd << bits;
      const uint32_t four = two | __shfl_down_sync(kAllThreads, two, 1) << 2 * bits;
      const uint64_t eight =
          __shfl_sync(kAllThreads, four, 0, 4) | uint64_t{__shfl_sync(kAllThreads, four, 2, 4)} << 4 * bits;
      uint8_t* bytes = fields + (8 * w + thread_in_warp() / 4) * bits + place;
      if (place < bits) bytes[0] = static_cast<uint8_t>(eight >> 8 * place);
      if (place + 4 < bits) bytes[4] = static_cast<uint8_t>(eight >> 32 >> 8 * place);
    }
  }
};

// A kernel with an item for each warp has blocks of this many warps, and each warp has a vector in dynamic
// shared memory.
inline constexpr unsigned kBlockWarps = 4, kBlockThreads = kBlockWarps * kWarp;

template <class M>
constexpr size_t vector_bytes(size_t polynomials) {
  return kBlockThreads * polynomials * math::lattice::kWords<M> * sizeof(math::lattice::Factor<M>);
}

template <class M>
__device__ __forceinline__ math::lattice::Factors<M> warp_vector(uint32_t polynomials) {
  extern __shared__ uint4 vectors[];
  const uint32_t first =
      threadIdx.x / kWarp * polynomials * math::lattice::kWords<M> * kWarp + thread_in_warp();
  return math::lattice::Factors<M>(reinterpret_cast<math::lattice::Factor<M>*>(vectors) + first);
}

__device__ __forceinline__ uint32_t warp_item() { return blockIdx.x * kBlockWarps + threadIdx.x / kWarp; }

}  // namespace lux::cuda::lattice
