// The entries of LuxRingOps, and the layout of a transform's tables.
#pragma once

#include <lux/gpu/plugin/ring.h>

#include <span>

#include "backends/cuda/runtime/queue.hpp"
#include "common/buffer.hpp"
#include "math/ring/prime.hpp"

namespace lux::cuda {

using math::ring::Prime;

// One arithmetic serves all of a transform's primes.
enum class RingArithmetic { kShoup, kMontgomery, kGoldilocks };

inline constexpr uint64_t kGoldilocks = 0xFFFFFFFF00000001;

inline RingArithmetic arithmetic_of(const LuxRingTransform& transform) {
  const std::span primes(transform.primes, transform.prime_count);
  const auto [least, most] = std::ranges::minmax(primes, {}, &LuxRingPrime::modulus);
  if (most.modulus >> 60 == 0) return RingArithmetic::kShoup;
  const bool special = least.modulus == kGoldilocks && most.modulus == kGoldilocks;
  return special ? RingArithmetic::kGoldilocks : RingArithmetic::kMontgomery;
}

// The stages go in *rounds* of four, counted from the last, so the top round may have fewer. A round works on
// subtrees of 15 nodes. Its factors lie as [subtree / 32][node][subtree % 32], which a warp reads without
// gaps. The tables hold the primes' constants, and then each prime's rounds from the last.
struct RingTables {
  static constexpr uint32_t kRoundBits = 4, kNodes = 15, kGroup = 32;

  explicit RingTables(const LuxRingTransform& transform)
      : bits(transform.bits),
        prime_count(transform.prime_count),
        factor_words(arithmetic_of(transform) == RingArithmetic::kShoup ? 2 : 1),
        prime_factors(round_start(rounds())),
        primes(static_cast<Prime*>(transform.tables.data)),
        factors(reinterpret_cast<uint64_t*>(bytes_of(transform.tables) + constant_bytes())) {}

  size_t constant_bytes() const { return round_up(prime_count * sizeof(Prime), 256); }
  size_t size() const { return constant_bytes() + 8 * factor_words * prime_factors * prime_count; }

  LUX_INLINE uint32_t rounds() const { return (bits + kRoundBits - 1) / kRoundBits; }
  // The stages before a round: it has 2 to this many subtrees.
  LUX_INLINE uint32_t depth(uint32_t round) const {
    return bits > kRoundBits * (round + 1) ? bits - kRoundBits * (round + 1) : 0;
  }
  LUX_INLINE uint32_t stages(uint32_t round) const { return bits - kRoundBits * round - depth(round); }
  LUX_INLINE size_t round_factors(uint32_t round) const {
    return (((size_t{1} << depth(round)) + kGroup - 1) / kGroup) * kGroup * kNodes;
  }
  LUX_INLINE size_t round_start(uint32_t round) const {
    size_t start = 0;
    for (uint32_t later = 0; later < round; ++later) start += round_factors(later);
    return start;
  }
  // Within a round, a subtree's first factor, and from there that of its node i at a depth.
  static LUX_INLINE uint32_t subtree_start(uint32_t subtree) {
    return subtree + subtree / kGroup * (kGroup * (kNodes - 1));
  }
  static LUX_INLINE uint32_t node_offset(uint32_t depth, uint32_t i) {
    return ((1U << depth) - 1 + i) * kGroup;
  }

  uint32_t bits, prime_count, factor_words;
  size_t prime_factors;
  Prime* primes;
  uint64_t* factors;
};

// Queues the transform of `count` elements in device memory, which take at most 256 MiB or are one.
void queue_transform(Device& device, cudaStream_t stream, const LuxRingTransform& transform, bool natural,
                     const uint64_t* input, uint64_t* output, size_t count);

void fill_ring(LuxQueue& queue, const LuxRingTransform* transform);
void multiply_values(LuxQueue& queue, const LuxRingTransform* transform, const LuxRingSum* sum);
void split_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
                 LuxBuffer elements);
void join_words(LuxQueue& queue, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
                LuxBuffer elements, LuxBuffer words);

}  // namespace lux::cuda
