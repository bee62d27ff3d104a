// The layout of a ring transform's tables on a GPU.
#pragma once

#include <lux/gpu/plugin/ring.h>

#include <algorithm>
#include <span>
#include <vector>

#include "common/buffer.hpp"
#include "common/error.hpp"
#include "common/host.hpp"
#include "math/ring/goldilocks.hpp"

namespace lux::ring {

using math::ring::FactorForm;
using math::ring::Prime;
using math::ring::reverse_bits;
using RingFactor = math::ring::Factor<uint64_t>;

inline size_t element_bytes(const LuxRingTransform& transform) {
  return size_t{8} * transform.prime_count << transform.bits;
}

// A polynomial's words are counted in 32 bits.
inline void check_fits_gpu(const LuxRingTransform& transform) {
  if (transform.bits > 32) {
    fail(LUX_ERROR_OUT_OF_MEMORY, "a polynomial of 2^", transform.bits,
         " words and its tables do not fit a GPU");
  }
}

// One arithmetic serves all of a transform's primes.
enum class RingArithmetic { kShoup, kMontgomery, kGoldilocks };

inline RingArithmetic arithmetic_of(const LuxRingTransform& transform) {
  const std::span primes(transform.primes, transform.prime_count);
  const auto [least, most] = std::ranges::minmax(primes, {}, &LuxRingPrime::modulus);
  if (most.modulus >> 60 == 0) return RingArithmetic::kShoup;
  const bool special = least.modulus == math::ring::kGoldilocks && most.modulus == least.modulus;
  return special ? RingArithmetic::kGoldilocks : RingArithmetic::kMontgomery;
}

// The stages go in *rounds* of four, counted from the last, so the top round may have fewer. A round works on
// subtrees of 15 nodes. Its factors lie as [subtree / 32][node][subtree % 32], which a warp reads without
// gaps. The tables hold the primes' constants, and then each prime's rounds from the last.
struct RingTables {
  static constexpr uint32_t kRoundBits = 4, kNodes = 15, kGroup = 32;

  explicit RingTables(const LuxRingTransform& transform) : RingTables(transform, arithmetic_of(transform)) {}
  RingTables(const LuxRingTransform& transform, RingArithmetic arithmetic)
      : bits(transform.bits),
        prime_count(transform.prime_count),
        factor_words(arithmetic == RingArithmetic::kShoup ? 2 : 1),
        prime_factors(round_start(rounds())),
        primes(static_cast<Prime*>(transform.tables.data)),
        factors(reinterpret_cast<uint64_t*>(bytes_of(transform.tables) + constant_bytes())) {}

  size_t constant_bytes() const { return round_up(prime_count * sizeof(Prime), 256); }
  size_t size() const { return constant_bytes() + 8 * factor_words * prime_factors * prime_count; }
  // What `primes` holds.
  std::vector<Prime> constants(const LuxRingTransform& transform) const {
    std::vector<Prime> all(prime_count);
    for (size_t i = 0; i < prime_count; ++i) {
      all[i] = math::ring::make_prime(transform.primes, i, bits, transform.negacyclic, transform.inverse,
                                      factor_words == 2 ? FactorForm::kShoup : FactorForm::kMontgomery);
    }
    return all;
  }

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
  // Among a prime's factors, that of a node of the stage whose pairs are 2^bit apart.
  LUX_INLINE size_t node_place(uint32_t bit, uint32_t node) const {
    const uint32_t round = bit / kRoundBits, within = bits - 1 - bit - depth(round);
    return round_start(round) + subtree_start(node >> within) +
           node_offset(within, node & ((1U << within) - 1));
  }

  // Computes a prime's factor at the place `at`. The entries that pad the groups get one too, which nothing
  // reads.
  template <class Index>
  LUX_INLINE void make_factor(const Prime& prime, bool negacyclic, Index at, uint64_t* entry) const {
    uint32_t round = 0;
    for (; at >= round_factors(round); ++round) at -= round_factors(round);
    const size_t subtree = at / (kGroup * kNodes) * kGroup + at % kGroup;
    const uint32_t slot = at / kGroup % kNodes + 1, within = (slot >= 2) + (slot >= 4) + (slot >= 8);
    const uint32_t stage = depth(round) + within;
    const size_t place = (subtree << within) + slot - (1U << within);
    const uint64_t exponent = reverse_bits(negacyclic ? (size_t{1} << stage) + place : 2 * place, bits);
    const RingFactor factor =
        stage == 0 ? prime.top : prime.factor(prime.modulus.power_var(prime.root, exponent), prime.form);
    entry[0] = factor.value;
    if (factor_words == 2) entry[1] = factor.companion;
  }

  uint32_t bits, prime_count, factor_words;
  size_t prime_factors;
  Prime* primes;
  uint64_t* factors;
};

}  // namespace lux::ring
