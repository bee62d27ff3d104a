// Between integers mod any q and their residues mod a few primes.
#pragma once

#include "math/ring/arithmetic.hpp"

namespace lux::math::ring {

// `value` holds an int64_t.
template <class Word>
LUX_INLINE Word residue_of(const Prime& prime, Word value) {
  const Montgomery<Word> field(prime);
  return field.sub(field.reduce(value ^ Word(uint64_t{1} << 63)), Word(prime.sign_weight));
}

// Garner's way. Half the primes' product is added first and taken off last, which centres the integer.
class Joiner {
 public:
  // There is one prime, or each is less than twice any other and below 2^50.
  template <class Given>
  Joiner(const Given* primes, size_t count, uint64_t modulus) : modulus_(modulus), count_(count) {
    uint64_t weight = 1;
    for (size_t i = 0; i < count; weight = modulus_.mul(weight, primes[i++].modulus)) {
      weights_[i] = weight;
      bias_ = modulus_.sub(bias_, modulus_.mul(weight, primes[i].modulus / 2));
    }
  }

  // The digits in the primes' mixed radix, where residue(i) is that mod primes[i].
  template <class Word, class Residue>
  LUX_INLINE std::array<Word, kMostJoined> digits(const Prime* primes, const Residue& residue) const {
    auto digits = make_array<kMostJoined>([](size_t) LUX_INLINE_LAMBDA { return Word(0); });
    LUX_UNROLL
    for (size_t i = 0; i < kMostJoined; ++i) {
      if (i >= count_) continue;
      const Montgomery<Word> field(primes[i]);
      const uint64_t p = primes[i].modulus.value();
      digits[i] = field.add(residue(i), Word(p / 2));
      LUX_UNROLL
      for (size_t j = 0; j < i; ++j) {
        digits[i] = field.times_constant(digits[i] + Word(2 * p) - digits[j], primes[i].over_earlier[j]);
      }
    }
    return digits;
  }

  // The integer plus any word, mod q.
  template <class Digit>
  LUX_INLINE uint64_t value(const Digit& digit, uint64_t addend) const {
    __uint128_t sum = __uint128_t{bias_} + addend;
    LUX_UNROLL
    for (size_t i = 0; i < kMostJoined; ++i) sum += __uint128_t{digit(i)} * weights_[i];
    return modulus_.divide(sum).remainder;
  }

 private:
  Modulus modulus_;
  size_t count_;
  uint64_t weights_[kMostJoined] = {}, bias_ = 0;
};

}  // namespace lux::math::ring
