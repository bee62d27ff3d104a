// TFHE's integer formulas, for any modulus.
#pragma once

#include "math/fhe/word_gadget.hpp"
#include "math/ring/modulus.hpp"

namespace lux::math::fhe {

using ring::Modulus;

// A residue times 2^bits / q, rounded with halves up. It is right mod 2^bits, for bits from 1 to 64.
LUX_INLINE uint64_t rescaled(const Modulus& q, uint64_t residue, uint32_t bits) {
  return q.divide((__uint128_t{residue} << bits) + q.half()).quotient;
}

// The digits of a residue, where B^levels is at most q.
class Gadget {
 public:
  Gadget(const Modulus& q, uint32_t levels, uint32_t base_log)
      : q_(q), levels_(levels), bits_(levels * base_log), top_(levels, base_log) {}

  // Calls use(level, digit) for each level.
  template <class Use>
  LUX_INLINE void for_digits(uint64_t residue, const Use& use) const {
    const uint64_t word = rescaled(q_, residue, bits_) << (64 - bits_);
    for (uint32_t level = 0; level < levels_; ++level) use(level, top_.digit(word, level));
  }

 private:
  Modulus q_;
  uint32_t levels_, bits_;
  WordGadget<uint64_t> top_;
};

// The switch from the modulus q to 2N.
class ModulusSwitch {
 public:
  ModulusSwitch(const Modulus& q, uint32_t N) : q_(q), bits_(std::countr_zero(N) + 1) {}

  LUX_INLINE uint32_t plain(uint64_t word) const {
    return static_cast<uint32_t>(rescaled(q_, q_.reduce(word), bits_)) & ((1U << bits_) - 1);
  }

  // The rest is for q = 2^64. Each key bit is 1/2 on average, so the centred switch adds half the sum of the
  // mask's rounding errors to the body, which halves their variance. It then rounds the body down, since a
  // table's run of words for the message 0 has one more below 0 than above.
  LUX_INLINE __int128_t rounding_error(uint64_t word) const {
    return static_cast<int64_t>((uint64_t{plain(word)} << (64 - bits_)) - word);
  }
  LUX_INLINE uint32_t centred_body(uint64_t body, __int128_t errors) const {
    return static_cast<uint32_t>((body + static_cast<uint64_t>(errors >> 1)) >> (64 - bits_));
  }

 private:
  Modulus q_;
  uint32_t bits_;
};

// The constant term of X^-power times a polynomial mod X^N + 1, where residue(j) is its coefficient j.
template <class Residue>
LUX_INLINE uint64_t turned(const Modulus& q, uint32_t N, uint32_t power, const Residue& residue) {
  const uint64_t coefficient = residue(power & (N - 1));
  return (power & N) != 0 ? q.neg(coefficient) : coefficient;
}

// A sum of products of words, which is reduced once.
class ProductSum {
 public:
  LUX_INLINE void add(uint64_t a, uint64_t b) {
    const __uint128_t product = __uint128_t{a} * b;
    low_ += product;
    high_ += low_ < product ? 1 : 0;
  }

  LUX_INLINE uint64_t residue(const Modulus& q) const {
    const uint64_t upper = q.divide(__uint128_t{q.reduce(high_)} << 64 | low_ >> 64).remainder;
    return q.divide(__uint128_t{upper} << 64 | static_cast<uint64_t>(low_)).remainder;
  }

 private:
  __uint128_t low_ = 0;
  uint64_t high_ = 0;
};

}  // namespace lux::math::fhe
