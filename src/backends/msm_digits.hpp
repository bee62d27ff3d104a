// How an MSM cuts its scalars into signed digits, for all backends.
#pragma once

#include "backends/point_layout.hpp"

namespace lux {

// Where every point has the group's order, k P is (r - k) (-P). That saves a bit, and makes small negative
// scalars as cheap as small positive ones.
template <class Curve>
constexpr bool may_negate(bool in_subgroup) {
  return !kIsEdwards<Curve> && (Curve::kPrimeOrder || in_subgroup);
}

// The bits that a scalar's digits must cover: those of its magnitude, and a zero above them.
template <class Curve>
constexpr uint32_t digit_bits(bool in_subgroup) {
  constexpr uint32_t kBits = kIsEdwards<Curve> ? 8 * LUX_SCALAR_BYTES : Curve::Scalar::kModulus.bit_length();
  return may_negate<Curve>(in_subgroup) ? kBits : kBits + 1;
}

template <class Limb>
struct SignedScalar {
  ScalarLimbs<Limb> magnitude;
  bool negative;
};

template <class Curve, class Limb>
LUX_INLINE SignedScalar<Limb> read_signed(const uint8_t* bytes, LuxScalarForm form, bool in_subgroup) {
  const auto k = read_scalar<Curve, Limb>(bytes, form);
  auto opposite = math::MontgomeryField<typename Curve::Scalar, Limb>::modulus();
  math::subtract(opposite, k);
  const bool negative = may_negate<Curve>(in_subgroup) && math::is_below(opposite, k) != 0;
  return {negative ? opposite : k, negative};
}

struct SignedDigit {
  uint32_t magnitude;  // at most 2^(width - 1)
  bool negative;
};

// Booth's recoding, which needs no carry: a window counts its top bit as negative, and the next window makes
// up for that. `bits` starts with the bit below the window, or with 0 for the lowest. `width` is at most 30.
LUX_INLINE SignedDigit booth_digit(uint32_t bits, uint32_t width) {
  const uint32_t mask = (2U << width) - 1;
  const bool negative = (bits >> width & 1) != 0;
  return {(((negative ? ~bits : bits) & mask) + 1) >> 1, negative};
}

// Row i of a table of bases holds 2^(i row_bits) times each point, and takes that part of each scalar. A
// row's bits are spread evenly over its windows, and all rows share the windows' buckets.
struct Windows {
  uint32_t rows, row_bits, count;

  static constexpr uint32_t bits_of_row(uint32_t bits, uint32_t rows) { return (bits + rows - 1) / rows; }

  // Where a window starts in its row.
  constexpr uint32_t start(uint32_t window) const { return window * row_bits / count; }
  constexpr uint32_t width(uint32_t window) const { return start(window + 1) - start(window); }
  constexpr uint32_t widest() const { return (row_bits + count - 1) / count; }
};

}  // namespace lux
