// A prime's constants for one direction of a transform. They are the same at every CPU level.
//
// The transform splits X^N - c into X^(N/2) - w and X^(N/2) + w, and so on down. The splits form a tree, in
// which the children of node i are 2i and 2i + 1, and the *factor* w of node i is the root of unity to the
// power of i's reversed bits. The top node is 1 for X^N + 1, and 0 for X^N - 1.
#pragma once

#include "math/ring/words.hpp"

namespace lux::math::ring {

// A constant multiplier.
template <class Word>
struct Factor {
  Word value, companion;
};

enum class FactorForm {
  kShoup,       // w, and floor(w 2^64 / q). It is for q below 2^62.
  kMontgomery,  // w 2^64 mod q, and that over q mod 2^64
};

inline constexpr size_t kMostJoined = 4;

struct Prime {
  Modulus modulus;
  FactorForm form;
  uint32_t ratio_shift;                            // 0 if q is below 2^33
  uint64_t ratio;                                  // floor(2^(32 + ratio_shift) / q), below 2^32
  uint64_t inverse;                                // of an odd q, mod 2^64
  uint64_t root;                                   // of this direction
  Factor<uint64_t> one, scale, top;                // 1; 1 / N; the top node's factor, over N in an inverse
  Factor<uint64_t> radix, radix_squared;           // the Montgomery forms of 1 and 2^64
  uint64_t sign_weight;                            // 2^63 mod q
  Factor<uint64_t> over_earlier[kMostJoined - 1];  // the inverses of the first primes, in Montgomery form

  LUX_INLINE Factor<uint64_t> factor(uint64_t w, FactorForm wanted) const {
    const Division shifted = modulus.divide(__uint128_t{w} << 64);
    if (wanted == FactorForm::kShoup) return {w, shifted.quotient};
    return {shifted.remainder, shifted.remainder * inverse};
  }
};

// Mod 2^64.
inline uint64_t inverse_of_odd(uint64_t q) {
  uint64_t inverse = q;  // Right in 3 bits, and each of Newton's steps doubles that.
  for (int step = 0; step < 5; ++step) inverse *= 2 - q * inverse;
  return inverse;
}

// The constants of primes[index], whose items have a `modulus` and the forward transform's `root`.
template <class Given>
Prime make_prime(const Given* primes, size_t index, uint32_t bits, bool negacyclic, bool inverse,
                 FactorForm form) {
  const uint64_t q = primes[index].modulus, size = uint64_t{1} << bits;
  const Modulus modulus(q);
  Prime prime{};
  prime.modulus = modulus;
  prime.form = form;
  if (q >> 33 != 0) {
    prime.ratio_shift = std::bit_width(q) - 1;
    prime.ratio = modulus.divide(__uint128_t{1} << (32 + prime.ratio_shift)).quotient;
  }
  prime.inverse = inverse_of_odd(q);

  const uint64_t root = primes[index].root, scale = inverse && bits != 0 ? q - (q - 1) / size : 1;
  prime.root = inverse ? modulus.power_var(root, (negacyclic ? 2 * size : size) - 1) : root;
  prime.one = prime.factor(1, form);
  prime.scale = prime.factor(scale, form);
  prime.top =
      prime.factor(modulus.mul(scale, modulus.power_var(prime.root, negacyclic ? size / 2 : 0)), form);
  prime.radix = prime.factor(1, FactorForm::kMontgomery);
  prime.radix_squared = prime.factor(prime.radix.value, FactorForm::kMontgomery);
  prime.sign_weight = modulus.reduce(uint64_t{1} << 63);
  for (size_t earlier = 0; earlier < index && index < kMostJoined; ++earlier) {
    const uint64_t over = modulus.power_var(modulus.reduce(primes[earlier].modulus), q - 2);
    prime.over_earlier[earlier] = prime.factor(over, FactorForm::kMontgomery);
  }
  return prime;
}

}  // namespace lux::math::ring
