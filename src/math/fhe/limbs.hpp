// Exact products of polynomials mod 2^64 from an FP64 FFT. The key is cut into limbs so small that each
// product's error stays below 1/2 for every input, so rounding gives the integers on any machine.
#pragma once

#include <bit>
#include <cstdint>

#include "math/portability.hpp"

namespace lux::math::fhe {

// A word is the sum of limb(word, i) 2^(i bits), mod 2^64.
struct KeyLimbs {
  uint32_t count, bits;

  // Added to a word, it brings a limb the carries of those below.
  LUX_INLINE uint64_t offset(uint32_t index) const {
    uint64_t halves = 0;
    for (uint32_t lower = 0; lower < index; ++lower) halves += uint64_t{1} << (lower * bits + bits - 1);
    return halves;
  }

  // In [-2^(bits-1), 2^(bits-1)). A single limb is the word itself.
  LUX_INLINE int64_t limb(uint64_t word, uint32_t index) const {
    return static_cast<int64_t>((word + offset(index)) >> (index * bits) << (64 - bits)) >> (64 - bits);
  }
};

inline constexpr KeyLimbs kWholeWords{1, 64};

// The fewest limbs for a sum of `rows` products mod X^N + 1 whose other factors are digits of `base_log`
// bits. The count is 0 if more than kMostLimbs would be needed.
//
// With u = 2^-53, a transform of N/2 points must keep to u (4 log2(N/2) + 12), both in the 2-norm relative to
// its output's, and in each output relative to its input's 1-norm. The passes of fft.hpp do, with correctly
// rounded roots: each multiplies by roots once and has a stage with no product, which comes to about 7u for
// radix 4, 12u for radix 8 and, with FMA, 14u for radix 16. By Cauchy-Schwarz, an output is then off by at
// most the sum over the rows of |digits| |limbs| times the errors of three transforms and the pointwise sum.
inline constexpr uint32_t kMostLimbs = 8;
constexpr KeyLimbs exact_limbs(uint32_t N, uint32_t rows, uint32_t base_log) {
  const double transform = 4.0 * (std::countr_zero(N) - 1) + 12, pointwise = 3.0 * rows + 1;
  for (uint32_t count = 2; count <= kMostLimbs; ++count) {
    const uint32_t bits = (64 + count - 1) / count;
    const double norms = static_cast<double>(uint64_t{1} << (base_log - 1)) *
                         static_cast<double>(uint64_t{1} << (bits - 1)) * N;
    if (rows * norms * (3 * transform + pointwise) * 0x1p-53 < 0.49) return {count, bits};
  }
  return {0, 0};
}

}  // namespace lux::math::fhe
