// Exact products of polynomials mod 2^64 and X^N + 1 for a machine with 32-bit integers only: a transform for
// each of a few primes just below 2^30, and the explicit Chinese remainder theorem.
#pragma once

#include "math/ring/arithmetic.hpp"
#include "math/ring/primality.hpp"

namespace lux::math::fhe {

using ShortFactor = ring::Factor<uint32_t>;
// The same coefficient of two polynomials, which share the work of finding their factors.
using ShortPair = std::array<uint32_t, 2>;

// Its forward() and inverse() are Harvey's, for ring::butterflies(). A forward value is below 4p, and an
// inverse one below 2p.
struct ShortPrime {
  static constexpr uint32_t kBits = 30, kMostDegreeBits = 11;

  uint32_t p, inverse_of_p;  // mod 2^32

  // The factor of a node of the tree in ring/prime.hpp, which is the same for every degree.
  ShortFactor node_factor(uint64_t root, uint32_t node) const {
    const uint64_t w = ring::Modulus(p).power_var(root, ring::reverse_bits(node, kMostDegreeBits));
    return {static_cast<uint32_t>(w), static_cast<uint32_t>((w << 32) / p)};
  }

  // A forward value, of a digit of at most 31 bits.
  LUX_INLINE uint32_t enter(int32_t digit) const { return digit + 2 * p; }
  LUX_INLINE uint32_t reduce(uint32_t x) const { return lower(lower(x, 2 * p), p); }

  template <bool>
  LUX_INLINE void forward(ShortPair& x, ShortPair& y, const ShortFactor& w) const {
    unrolled<2>([&](size_t i) LUX_INLINE_LAMBDA {
      const uint32_t kept = lower(x[i], 2 * p), product = times(y[i], w);
      x[i] = kept + product;
      y[i] = kept + 2 * p - product;
    });
  }

  // It takes the forward factor of the node's mirror image in its level, which is minus the inverse of its
  // own.
  template <bool>
  LUX_INLINE void inverse(ShortPair& x, ShortPair& y, const ShortFactor& w) const {
    unrolled<2>([&](size_t i) LUX_INLINE_LAMBDA {
      const uint32_t difference = y[i] + 2 * p - x[i];
      x[i] = lower(x[i] + y[i], 2 * p);
      y[i] = times(difference, w);
    });
  }

  // The inverse value sum + (x[0] a + x[1] b) / 2^32, of an inverse value, forward values and two residues.
  LUX_INLINE uint32_t add_products(uint32_t sum, const ShortPair& x, uint32_t a, uint32_t b) const {
    const uint64_t wide = uint64_t{x[0]} * a + uint64_t{x[1]} * b;
    const uint32_t part =
        static_cast<uint32_t>(wide >> 32) - wide_product(static_cast<uint32_t>(wide) * inverse_of_p, p)[1];
    return lower(sum + std::min(part, part + p), 2 * p);
  }

 private:
  static LUX_INLINE uint32_t lower(uint32_t x, uint32_t bound) { return std::min(x, x - bound); }
  LUX_INLINE uint32_t times(uint32_t x, const ShortFactor& w) const {
    return x * w.value - wide_product(x, w.companion)[1] * p;
  }
};

// The first few primes, whose product is M. An integer x of size below M / 3 is the sum of y_i M / p_i, less
// M times the integer nearest to the sum of y_i / p_i, where y_i is x p_i / M mod p_i.
class ShortBasis {
 public:
  static constexpr uint32_t kMostPrimes = 4;
  // The sum of the y_i / p_i has so many bits after its point, and starts at one half.
  static constexpr uint32_t kFractionBits = 27, kHalf = 1U << (kFractionBits - 1);

  // For a sum of `rows` products of a signed word's polynomial and a digit's. It may be more than
  // kMostPrimes.
  static uint32_t primes_for(uint32_t N, uint32_t rows, uint32_t base_log) {
    const uint32_t bits = 63 + (base_log - 1) + std::countr_zero(N) + std::bit_width(rows - 1);
    return (bits + 2 + ShortPrime::kBits - 1) / ShortPrime::kBits;
  }

  explicit ShortBasis(uint32_t count) : count_(count) {
    constexpr uint32_t kOrder = 2U << ShortPrime::kMostDegreeBits;
    uint32_t p = (1U << ShortPrime::kBits) + 1;
    for (uint32_t i = 0; i < count; ++i) {
      for (p -= kOrder; !ring::is_prime_var(p);) p -= kOrder;
      primes_[i] = {p, static_cast<uint32_t>(ring::inverse_of_odd(p))};
      for (uint32_t earlier = 0; earlier < i; ++earlier) weights_[earlier] *= p;
      weights_[i] = product_;
      product_ *= p;
    }
  }

  LUX_INLINE uint32_t count() const { return count_; }
  LUX_INLINE ShortPrime prime(uint32_t i) const { return primes_[i]; }

  // What to multiply one operand by, so that add_products() and an unscaled inverse transform give y_i.
  uint32_t scale(uint32_t i, uint32_t N) const {
    const ring::Modulus field(primes_[i].p);
    uint64_t divisor = N;
    for (uint32_t other = 0; other < count_; ++other)
      divisor = other != i ? field.mul(divisor, primes_[other].p) : divisor;
    return field.mul(field.power_var(divisor, primes_[i].p - 2), uint64_t{1} << 32);
  }

  // Adds x to `word`: call the first with each inverse value y_i, and then the second. For the fraction,
  // each prime is near enough to 2^30.
  LUX_INLINE void add_part(uint64_t& word, uint32_t& fraction, uint32_t i, uint32_t y) const {
    word += y * weights_[i];
    fraction += y >> (ShortPrime::kBits - kFractionBits);
  }
  LUX_INLINE void finish(uint64_t& word, uint32_t fraction) const {
    word -= (fraction >> kFractionBits) * product_;
  }

 private:
  std::array<ShortPrime, kMostPrimes> primes_{};
  std::array<uint64_t, kMostPrimes> weights_{};  // M / p_i, mod 2^64
  uint64_t product_ = 1;
  uint32_t count_;
};

}  // namespace lux::math::fhe
