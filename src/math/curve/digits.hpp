// Scalars as streams of signed odd digits. No digit is zero, so every lane does the same additions.
#pragma once

#include "math/field/product.hpp"

namespace lux::math {

// The digit 2 index + 1, or its negative.
template <class Limb>
struct OddDigit {
  Limb index, negative;
};

// An odd k with |k| < 2^(Width Count) is the sum of (2 w_i + 1 - 2^Width) 2^(Width i), where the w_i are the
// windows of (k - 1) / 2 + 2^(Width Count - 1). `windows` holds those that are left, at its top.
template <class Limb, size_t Width, size_t Count>
struct OddDigits {
  static constexpr size_t kLimbs = limbs_for(Width * Count + 1, kLimbBits<Limb>);
  static constexpr uint32_t kCount = Count, kWidth = Width, kTableSize = uint32_t{1} << (Width - 1);

  Limbs<Limb, kLimbs> windows;

  // `k` is in two's complement.
  static LUX_INLINE OddDigits of(const Limbs<Limb, kLimbs>& k) {
    constexpr int kSpare = int{kLimbs * kLimbBits<Limb> - Width * Count};
    OddDigits digits{shifted<-kSpare, kLimbs>(shifted<1, kLimbs>(k))};
    digits.windows[kLimbs - 1] =
        digits.windows[kLimbs - 1] ^ limb_of<Limb>(uint64_t{1} << (kLimbBits<Limb> - 1));
    return digits;
  }

  LUX_INLINE void negate() {
    windows = make_array<kLimbs>([&](size_t i) LUX_INLINE_LAMBDA { return ~windows[i]; });
  }

  // Takes the most significant digit.
  LUX_INLINE OddDigit<Limb> next() {
    const Limb window = shr<kLimbBits<Limb> - Width>(windows[kLimbs - 1]);
    const Limb negative = shr<Width - 1>(window) - limb_of<Limb>(1);
    windows = shifted<-int{Width}, kLimbs>(windows);
    return {low_bits<Width - 1>(window ^ negative), negative};
  }
};

// A scalar for add_from_table_var(), as digits of `Width` bits.
template <class Curve, class Limb, size_t Width>
using WholeDigits = OddDigits<Limb, Width, limbs_for(Curve::Scalar::kModulus.bit_length(), Width)>;

// `k` is below the order. If it is even, k minus the order stands for it.
template <class Curve, size_t Width, class Limb, size_t N>
LUX_INLINE WholeDigits<Curve, Limb, Width> whole_digits(const Limbs<Limb, N>& k) {
  using Digits = WholeDigits<Curve, Limb, Width>;
  auto odd = part<Digits::kLimbs>(k);
  subtract(odd, masked(~low_bit_mask(k[0]), limbs_of<Limb, Digits::kLimbs, Curve::Scalar::kModulus>()));
  return Digits::of(odd);
}

// Gallant, Lambert and Vanstone's split of k into plain + lambda turned, each of half the length, and both
// odd.
template <class Curve, class Limb>
struct SplitDigits {
  static constexpr size_t kWidth = 5;
  // of() misses the exact coefficients by less than 2, which bounds the halves.
  static constexpr size_t kBits = std::max(Curve::kA1 + Curve::kA2, Curve::kB2 - Curve::kB1).bit_length() + 1;
  using Half = OddDigits<Limb, kWidth, limbs_for(kBits, kWidth)>;

  Half plain, turned;

  // (k, 0) minus a lattice vector c1 (a1, b1) + c2 (a2, b2) near it, whose parities make both halves odd.
  template <size_t N>
  static LUX_INLINE SplitDigits of(const Limbs<Limb, N>& k) {
    static_assert(N * kLimbBits<Limb> == kScale);
    constexpr bool kA1 = Curve::kA1.bit(0), kB1 = Curve::kB1.bit(0), kA2 = Curve::kA2.bit(0),
                   kB2 = Curve::kB2.bit(0);
    const Limb even = ~k[0];
    const Wrapped c1 = coefficient<kRatio1>(k, (even & limb_of<Limb>(kB2)) ^ limb_of<Limb>(kA2));
    const Wrapped c2 = coefficient<kRatio2>(k, (even & limb_of<Limb>(kB1)) ^ limb_of<Limb>(kA1));
    Wrapped first = part<Half::kLimbs>(k), second = zero_limbs<Limb, Half::kLimbs>();
    subtract(first, times<Curve::kA1>(c1));
    subtract(first, times<Curve::kA2>(c2));
    subtract(second, times<Curve::kB1>(c1));
    subtract(second, times<Curve::kB2>(c2));
    return {Half::of(first), Half::of(second)};
  }

 private:
  using Wrapped = Limbs<Limb, Half::kLimbs>;  // two's complement, and only the low limbs

  static constexpr size_t kScale = 64 * limbs_for(Curve::Scalar::kModulus.bit_length(), 64);
  static constexpr Constant kRatio1 = (Curve::kB2 << kScale) / Curve::Scalar::kModulus;
  static constexpr Constant kRatio2 = (-Curve::kB1 << kScale) / Curve::Scalar::kModulus;

  // k Ratio / 2^kScale, rounded down, and then up to the parity of `parity`.
  template <const Constant& Ratio, size_t N>
  static LUX_INLINE Wrapped coefficient(const Limbs<Limb, N>& k, const Limb& parity) {
    constexpr size_t kRatioLimbs = limbs_for(Ratio.bit_length(), kLimbBits<Limb>);
    Wrapped c = part<Half::kLimbs, N>(product(k, limbs_of<Limb, kRatioLimbs, Ratio>()));
    add(c, part<Half::kLimbs>(Limbs<Limb, 1>{low_bits<1>(c[0] ^ parity)}));
    return c;
  }

  template <const Constant& Factor>
  static LUX_INLINE Wrapped times(const Wrapped& c) {
    return part<Half::kLimbs>(product(c, limbs_of<Limb, Half::kLimbs, Factor>()));
  }
};

}  // namespace lux::math
