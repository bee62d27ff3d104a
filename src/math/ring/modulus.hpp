// Arithmetic mod any q from 2 up, or mod 2^64. The time depends on q, and never on an operand.
#pragma once

#include <bit>
#include <cstdint>

#include "math/field/limb.hpp"

namespace lux::math::ring {

// All ones if a < b, else 0. The compiler may not turn its use into a branch.
LUX_INLINE uint64_t below_mask(uint64_t a, uint64_t b) { return settled(uint64_t{0} - below(a, b)); }

struct Division {
  uint64_t quotient, remainder;
};

// A residue is a word below q. It is made on the host, and may be passed to a kernel by value.
class Modulus {
 public:
  Modulus() = default;
  // 0 stands for 2^64.
  explicit Modulus(uint64_t q) : q_(q) {
    if (q == 0) return;
    shift_ = std::countl_zero(q);
    reciprocal_ = static_cast<uint64_t>(~__uint128_t{0} / (q << shift_));
  }

  LUX_INLINE uint64_t value() const { return q_; }
  // floor(q / 2)
  LUX_INLINE uint64_t half() const { return q_ == 0 ? uint64_t{1} << 63 : q_ / 2; }

  // `dividend` is below q 2^64. This is Möller and Granlund's division by an invariant word.
  LUX_INLINE Division divide(__uint128_t dividend) const {
    if (q_ == 0) return {static_cast<uint64_t>(dividend >> 64), static_cast<uint64_t>(dividend)};
    dividend <<= shift_ & 63;
    const uint64_t divisor = q_ << shift_;
    const __uint128_t estimate = __uint128_t{reciprocal_} * static_cast<uint64_t>(dividend >> 64) + dividend;
    uint64_t quotient = static_cast<uint64_t>(estimate >> 64) + 1;
    uint64_t remainder = static_cast<uint64_t>(dividend) - quotient * divisor;
    const uint64_t too_large = below_mask(static_cast<uint64_t>(estimate), remainder);
    quotient += too_large;
    remainder += too_large & divisor;
    const uint64_t too_small = ~below_mask(remainder, divisor);
    return {quotient - too_small, (remainder - (too_small & divisor)) >> shift_};
  }

  // The residue of any word, and of any signed word.
  LUX_INLINE uint64_t reduce(uint64_t word) const { return divide(word).remainder; }
  LUX_INLINE uint64_t reduce_signed(int64_t value) const {
    const auto sign = settled(static_cast<uint64_t>(value >> 63));
    const uint64_t size = reduce((static_cast<uint64_t>(value) ^ sign) - sign);
    return sub(size & ~sign, size & sign);
  }

  // The member of a residue's class in [-floor(q/2), ceil(q/2)).
  LUX_INLINE int64_t centred(uint64_t a) const {
    return static_cast<int64_t>(a - (q_ & ~below_mask(a, q_ - half())));
  }

  // These take residues, except that one factor of mul() may be any word.
  LUX_INLINE uint64_t sub(uint64_t a, uint64_t b) const { return a - b + (q_ & below_mask(a, b)); }
  LUX_INLINE uint64_t add(uint64_t a, uint64_t b) const { return sub(a, q_ - b); }
  LUX_INLINE uint64_t neg(uint64_t a) const { return sub(0, a); }
  LUX_INLINE uint64_t mul(uint64_t a, uint64_t b) const { return divide(__uint128_t{a} * b).remainder; }

  // Its time depends on the exponent.
  LUX_INLINE uint64_t power_var(uint64_t base, uint64_t exponent) const {
    uint64_t result = 1;
    for (; exponent != 0; exponent >>= 1, base = mul(base, base)) {
      if ((exponent & 1) != 0) result = mul(result, base);
    }
    return result;
  }

 private:
  uint64_t q_ = 0;
  uint64_t reciprocal_ = 0;  // floor((2^128 - 1) / (q 2^shift)) - 2^64
  uint32_t shift_ = 0;       // the leading zeros of q
};

}  // namespace lux::math::ring
