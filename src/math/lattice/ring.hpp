// The rings Z_q[X] / (X^256 + 1) of ML-KEM and ML-DSA, and arithmetic on their coefficients.
//
// The code of this directory is generic over a Machine, M, which spreads one polynomial over its lanes:
//
//   Ring, kLanes, Word   a Word is kLanes signed coefficients, with + - * & | ^ << >>, mul_high() and
//                        min_unsigned(). No result overflows a Ring::Scalar, so a lane may be wider, except
//                        where a product's overflow cancels, and in wrapped()
//   Sum                  for each even and each odd lane, a sum of products of twice the width
//   kSpacing             the distance of one thread's words in a work area
//
// Coefficient i of a Polynomial is in lane i % kLanes of word i / kLanes. The order of a spectrum, which is a
// transformed polynomial, is the machine's choice, but its lanes 2 j and 2 j + 1 are neighbours.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "math/flow.hpp"

// Before a loop over a Polynomial's words. In a shader they stay in registers only if it is unrolled.
#ifdef LUX_WGSL
#define LUX_EACH_WORD LUX_UNROLL
#else
#define LUX_EACH_WORD
#endif

namespace lux::math::lattice {

inline constexpr size_t kDegree = 256;

struct KemRing {
  using Scalar = int16_t;
  static constexpr int32_t kModulus = 3329, kRoot = 17;
  static constexpr size_t kLeaf = 2;              // the coefficients of a residue in the spectrum
  static constexpr size_t kLazyLayers = 3;        // how often a value can double within a Scalar
  static constexpr uint32_t kCandidateBits = 12;  // what rejection sampling consumes for each try
};

struct DsaRing {
  using Scalar = int32_t;
  static constexpr int32_t kModulus = 8380417, kRoot = 1753;
  static constexpr size_t kLeaf = 1;
  static constexpr size_t kLazyLayers = 8;
  static constexpr uint32_t kCandidateBits = 24;
};

template <class Ring>
inline constexpr int kWidth = 8 * sizeof(typename Ring::Scalar);

template <class M>
inline constexpr size_t kWords = kDegree / M::kLanes;

template <class M>
using Polynomial = std::array<typename M::Word, kWords<M>>;

// A constant factor w of at most q / 2 in magnitude, and w 2^width / q, rounded.
template <class Word>
struct alignas(2 * sizeof(Word)) Multiplier {
  Word value, quotient;
};

template <class Ring>
constexpr Multiplier<typename Ring::Scalar> multiplier(int64_t value) {
  using Scalar = typename Ring::Scalar;
  constexpr int64_t kQ = Ring::kModulus;
  const int64_t centred = (value + kQ / 2) % kQ - kQ / 2;
  const int64_t quotient = (centred * (int64_t{1} << kWidth<Ring>)+(centred < 0 ? -kQ : kQ) / 2) / kQ;
  return {static_cast<Scalar>(centred), static_cast<Scalar>(quotient)};
}

template <class Ring>
constexpr int64_t power(int64_t base, uint64_t exponent) {
  int64_t result = 1;
  for (; exponent != 0; exponent /= 2, base = base * base % Ring::kModulus) {
    if (exponent % 2 != 0) result = result * base % Ring::kModulus;
  }
  return result;
}

// a w mod q, by Shoup's method. It lies in (-e q, (1 + e) q), where e = |a| / 2^(width + 1) <= 1 / 4.
template <class Ring, class Word>
LUX_INLINE Word times(const Word& a, const Multiplier<Word>& w) {
  return a * w.value - mul_high(a, w.quotient) * Word(Ring::kModulus);
}

// The same for w = 1.
template <class Ring, class Word>
LUX_INLINE Word reduced(const Word& a) {
  constexpr int32_t kQuotient = multiplier<Ring>(1).quotient;
  return a - mul_high(a, Word(kQuotient)) * Word(Ring::kModulus);
}

// From [-modulus, 2 modulus) to [0, modulus).
template <class Word>
LUX_INLINE Word canonical(const Word& a, const Word& modulus) {
  const Word positive = min_unsigned(a, a + modulus);
  return min_unsigned(positive, positive - modulus);
}

// sum / 2^width mod q, by Montgomery's method. Its magnitude is at most |sum| / 2^width + (q + 1) / 2.
template <class M>
LUX_INLINE typename M::Word reduced_sum(const typename M::Sum& sum) {
  using Word = typename M::Word;
  using Ring = typename M::Ring;
  constexpr auto kInverse = [] {
    uint32_t inverse = 1;
    for (int bits = 1; bits < 32; bits *= 2) inverse *= 2 - Ring::kModulus * inverse;
    return static_cast<typename Ring::Scalar>(inverse);
  }();
  return M::high_halves(sum) -
         mul_high(M::wrapped(M::low_halves(sum) * Word(kInverse)), Word(Ring::kModulus));
}

}  // namespace lux::math::lattice
