// Polynomials too small for a pass: a thread for each butterfly, stage by stage in shared memory.
#pragma once

#include "backends/cuda/ring/arithmetic.cuh"

namespace lux::cuda {

inline constexpr uint32_t kSmallBits = 8, kSmallWords = 1U << kSmallBits;

template <class Arithmetic, bool Inverse>
__global__ void small_kernel(RingTables tables, bool natural, const uint64_t* input, uint64_t* output,
                             size_t count) {
  __shared__ uint64_t words[kSmallWords];
  const uint32_t bits = tables.bits, place = threadIdx.x & ((1U << bits) - 1), first = threadIdx.x - place;
  const size_t index = size_t{blockIdx.x} * kSmallWords + threadIdx.x,
               own = (index >> bits) % tables.prime_count;
  const Prime& prime = tables.primes[own];
  const Arithmetic arithmetic(prime);
  const auto* factors =
      reinterpret_cast<const typename Arithmetic::Entry*>(tables.factors) + own * tables.prime_factors;
  const uint32_t value = natural ? first + math::ring::reverse_bits(2 * place, bits + 1) : threadIdx.x;

  const auto reduced = [&](uint64_t word) {
    std::array one{word};
    math::ring::reduce_all(arithmetic, one);
    return one[0];
  };
  words[Inverse ? value : threadIdx.x] = reduced(index < count ? input[index] : 0);
  __syncthreads();
  for (uint32_t stage = 0; stage < bits; ++stage) {
    const uint32_t bit = Inverse ? stage : bits - 1 - stage, round = bit / RingTables::kRoundBits;
    // The first half of a polynomial's threads do its butterflies.
    if (2 * place < 1U << bits) {
      const uint32_t node = place >> bit, depth = bits - 1 - bit - tables.depth(round);
      const RingFactor w =
          arithmetic.read(factors + tables.round_start(round) + RingTables::subtree_start(node >> depth) +
                          RingTables::node_offset(depth, node & ((1U << depth) - 1)));
      uint64_t* pair = words + first + place + (node << bit);
      uint64_t x = pair[0], y = pair[1U << bit];
      Inverse ? arithmetic.template inverse<true>(x, y, w) : arithmetic.template forward<true>(x, y, w);
      pair[0] = x;
      pair[1U << bit] = y;
    }
    __syncthreads();
  }
  uint64_t word = words[Inverse ? threadIdx.x : value];
  if (Inverse && 2 * place < 1U << bits) word = arithmetic.times(word, prime.scale);
  if (index < count) output[index] = reduced(word);
}

}  // namespace lux::cuda
