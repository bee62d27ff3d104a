// The Field for vector lanes, which have no carry flag: limbs with room above their digits.
//
// A Radix has a 64-bit Limb, the digit width kBits, and add_low(sum, a, b) for digits a and b. That adds the
// whole of a b, unless kSplits: then it adds the low digit, and add_high() the high one.
#pragma once

#include "math/field/crandall.hpp"

namespace lux::math {

template <class Prime, class Radix>
struct LaneField;

template <class Prime, class Radix>
struct LaneLayout {
  using Limb = typename Radix::Limb;
  static constexpr size_t kBits = Radix::kBits, kCount = limbs_for(CrandallPrime<Prime>::kBits, kBits);
  static constexpr size_t kTop = kCount - 1, kTopBits = CrandallPrime<Prime>::kBits - kTop * kBits;
  static constexpr auto kModulus = Prime::kModulus.template digits<kCount>(kBits);
  using Digits = Limbs<Limb, kCount>;

  // Twice the modulus is at least a field element, digit by digit.
  static_assert(kTopBits + 2 <= kBits &&
                std::ranges::all_of(kModulus.begin(), kModulus.end() - 1,
                                    [](uint64_t digit) { return digit >> (kBits - 1) == 1; }));

  static LUX_INLINE Digits modulus_times(uint64_t factor) {
    return make_array<kCount>([&](size_t i) LUX_INLINE_LAMBDA { return Limb(kModulus[i] * factor); });
  }
};

// A sum whose carries have not been run. Each limb is at most `Weight` times that of a LaneField, whose limbs
// are below 2^kBits, and the top one at most 1.5 times 2^kTopBits.
template <class Prime, class Radix, unsigned Weight>
struct LaneSum {
  static_assert(Weight <= 64);
  typename LaneLayout<Prime, Radix>::Digits digits;
};

template <class P, class R, unsigned A, unsigned B>
LUX_INLINE LaneSum<P, R, A + B> operator+(const LaneSum<P, R, A>& a, const LaneSum<P, R, B>& b) {
  return {make_array<LaneLayout<P, R>::kCount>([&](size_t i)
                                                   LUX_INLINE_LAMBDA { return a.digits[i] + b.digits[i]; })};
}

template <class P, class R, unsigned A>
LUX_INLINE LaneSum<P, R, 2 * A> operator-(const LaneSum<P, R, A>& a) {
  const auto bias = LaneLayout<P, R>::modulus_times(2 * A);
  return {make_array<LaneLayout<P, R>::kCount>([&](size_t i)
                                                   LUX_INLINE_LAMBDA { return bias[i] - a.digits[i]; })};
}

template <class P, class R, unsigned A, unsigned B>
LUX_INLINE LaneSum<P, R, A + 2 * B> operator-(const LaneSum<P, R, A>& a, const LaneSum<P, R, B>& b) {
  return a + -b;
}

template <class PrimeT, class Radix>
struct LaneField : LaneSum<PrimeT, Radix, 1> {
  using Prime = PrimeT;
  using Limb = typename Radix::Limb;
  static constexpr size_t kLimbs = CrandallPrime<Prime>::kBits / 64;
  using Integer = Limbs<Limb, kLimbs>;

 private:
  using Layout = LaneLayout<Prime, Radix>;
  using Digits = typename Layout::Digits;
  static constexpr size_t kBits = Layout::kBits, kCount = Layout::kCount, kTop = Layout::kTop;
  using Columns = Limbs<Limb, 2 * kCount>;

  LUX_INLINE explicit LaneField(const Digits& value) : LaneSum<Prime, Radix, 1>{value} {}

 public:
  LaneField() = default;

  template <unsigned Weight>
  LUX_INLINE LaneField(const LaneSum<Prime, Radix, Weight>& sum)  // NOLINT(google-explicit-constructor)
      : LaneField(carried(sum.digits)) {}

  static LUX_INLINE LaneField from_integer(const Integer& value) {
    return LaneField(regroup<64, kBits, kCount>(value));
  }

  template <const Constant& Value>
  static LUX_INLINE LaneField constant() {
    return LaneField(limbs_of<Limb, kCount, Value, kBits>());
  }

  friend LUX_INLINE Integer to_integer(const LaneField& a) {
    // The value is below twice the modulus, and reaches it just if adding c carries out of the top.
    Digits raised = a.digits;
    add_multiple<CrandallPrime<Prime>::kC, false>(raised, 0, Limb(1));
    run_carries<0>(raised);
    const Limb was_reduced = is_zero(shr<Layout::kTopBits>(raised[kTop]));
    return regroup<kBits, 64, kLimbs>(select(was_reduced, a.digits, raised));
  }

  friend LUX_INLINE Limb is_zero(const LaneField& a) {
    return is_zero(a.digits) | is_equal(a.digits, Layout::modulus_times(1));
  }

  friend LUX_INLINE LaneField select(const Limb& mask, const LaneField& if_set, const LaneField& if_clear) {
    return LaneField(select(mask, if_set.digits, if_clear.digits));
  }

  friend LUX_INLINE LaneSum<Prime, Radix, 2> half(const LaneField& a) {
    const LaneSum<Prime, Radix, 1> modulus_if_odd{
        masked(low_bit_mask(a.digits[0]), Layout::modulus_times(1))};
    const Digits even = (a + modulus_if_odd).digits;
    return {make_array<kCount>([&](size_t i) LUX_INLINE_LAMBDA {
      return i == kTop ? shr<1>(even[i]) : shr<1>(even[i]) + shl<kBits - 1>(low_bits<1>(even[i + 1]));
    })};
  }

  friend LUX_OUTLINE LaneField operator*(const LaneField& a, const LaneField& b) {
    Columns columns = zero_limbs<Limb, 2 * kCount>();
    each_pair([&](size_t i, size_t j)
                  LUX_INLINE_LAMBDA { add_product(columns, i + j, a.digits[i], b.digits[j]); });
    return reduce(columns);
  }

  friend LUX_OUTLINE LaneField square(const LaneField& a) {
    Columns columns = zero_limbs<Limb, 2 * kCount>();
    each_pair([&](size_t i, size_t j) LUX_INLINE_LAMBDA {
      if (i < j) add_product(columns, i + j, a.digits[i], a.digits[j]);
    });
    LUX_UNROLL
    for (Limb& column : columns) column = column + column;
    LUX_UNROLL
    for (size_t i = 0; i < kCount; ++i) add_product(columns, 2 * i, a.digits[i], a.digits[i]);
    return reduce(columns);
  }

  friend LUX_INLINE LaneField inverse_var(const LaneField& a) { return inverse(a); }

 private:
  // What a unit in the first column past the limbs is worth.
  static constexpr Constant kWrap = Constant::power_of_two(kCount * kBits) % Prime::kModulus;
  static_assert(Radix::kSplits || 2 * kBits + std::bit_width(kCount) < 64, "a column must not overflow");

  // Column by column, so that few sums are live at once.
  template <class Body>
  static LUX_INLINE void each_pair(const Body& body) {
    unrolled<2 * kCount - 1>([&](size_t column) LUX_INLINE_LAMBDA {
      LUX_UNROLL
      for (size_t i = 0; i < kCount; ++i) {
        if (i <= column && column - i < kCount) body(i, column - i);
      }
    });
  }

  // Unless `Wide`, a b is known to fit a digit.
  template <bool Wide = true, size_t N>
  static LUX_INLINE void add_product(Limbs<Limb, N>& columns, size_t column, const Limb& a, const Limb& b) {
    columns[column] = Radix::add_low(columns[column], a, b);
    if constexpr (Radix::kSplits && Wide) columns[column + 1] = Radix::add_high(columns[column + 1], a, b);
  }

  template <const Constant& Factor, bool Wide, size_t N>
  static LUX_INLINE void add_multiple(Limbs<Limb, N>& columns, size_t column, const Limb& digit) {
    constexpr size_t kDigits = limbs_for(Factor.bit_length(), kBits);
    const auto factor = limbs_of<Limb, kDigits, Factor, kBits>();
    LUX_UNROLL
    for (size_t i = 0; i < kDigits; ++i) add_product<Wide>(columns, column + i, digit, factor[i]);
  }

  // Leaves digits in the limbs from `First` up to the last, which takes what remains.
  template <size_t First, size_t N>
  static LUX_INLINE void run_carries(Limbs<Limb, N>& limbs) {
    LUX_UNROLL
    for (size_t i = First; i + 1 < N; ++i) {
      limbs[i + 1] = limbs[i + 1] + shr<kBits>(limbs[i]);
      limbs[i] = low_bits<kBits>(limbs[i]);
    }
  }

  // Restores the bounds. The top limb is below 2^(kTopBits + 16), and takes a carry of under half its range.
  static LUX_INLINE Digits carried(Digits limbs) {
    const Limb excess = shr<Layout::kTopBits>(limbs[kTop]);
    limbs[kTop] = low_bits<Layout::kTopBits>(limbs[kTop]);
    add_multiple<CrandallPrime<Prime>::kC, false>(limbs, 0, excess);
    run_carries<0>(limbs);
    return limbs;
  }

  static LUX_INLINE LaneField reduce(Columns& columns) {
    // Whole products fill their columns, so the two below the fold are carried too, to meet carried()'s
    // bounds.
    run_carries<Radix::kSplits ? kCount : kCount - 2>(columns);
    auto folded = part<kCount + 1>(part<kCount>(columns));
    LUX_UNROLL
    for (size_t i = 0; i < kCount; ++i) add_multiple<kWrap, true>(folded, i, columns[kCount + i]);
    add_multiple<kWrap, true>(folded, 0, folded[kCount]);  // The last column was short, so this is a digit.
    return LaneField(carried(part<kCount>(folded)));
  }
};

}  // namespace lux::math
