// The Field for vector lanes and a prime 2^bits - c. lane_sum.hpp describes the Radix.
#pragma once

#include <functional>

#include "math/field/crandall.hpp"
#include "math/field/lane_sum.hpp"

namespace lux::math {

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

  static LUX_INLINE Digits modulus() { return limbs_of<Limb, kCount, Prime::kModulus, kBits>(); }

  template <unsigned Weight>
  static LUX_INLINE Digits bias() {
    return make_array<kCount>([&](size_t i) LUX_INLINE_LAMBDA { return Limb(kModulus[i] * 2 * Weight); });
  }
};

// The limbs are below 2^kBits, and the top one is at most 1.5 times 2^kTopBits.
template <class PrimeT, class Radix>
struct LaneField : LaneSum<LaneLayout<PrimeT, Radix>, 1> {
  using Prime = PrimeT;
  using Limb = typename Radix::Limb;
  static constexpr size_t kLimbs = CrandallPrime<Prime>::kBits / 64;
  using Integer = Limbs<Limb, kLimbs>;

 private:
  using Layout = LaneLayout<Prime, Radix>;
  using Digits = typename Layout::Digits;
  static constexpr size_t kBits = Layout::kBits, kCount = Layout::kCount, kTop = Layout::kTop;

  LUX_INLINE explicit LaneField(const Digits& value) : LaneSum<Layout, 1>{value} {}

 public:
  LaneField() = default;

  template <unsigned Weight>
  LUX_INLINE LaneField(const LaneSum<Layout, Weight>& sum)  // NOLINT(google-explicit-constructor)
      : LaneField(carried(sum.digits, nothing)) {}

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
    run_carries<kBits>(raised);
    const Limb was_reduced = is_zero(shr<Layout::kTopBits>(raised[kTop]));
    return regroup<kBits, 64, kLimbs>(select(was_reduced, a.digits, raised));
  }

  friend LUX_INLINE LaneField select(const Limb& mask, const LaneField& if_set, const LaneField& if_clear) {
    return LaneField(select(mask, if_set.digits, if_clear.digits));
  }

  friend LUX_OUTLINE LaneField operator*(const LaneField& a, const LaneField& b) {
    return reduce([&](size_t k) LUX_INLINE_LAMBDA {
      return column(k, a, b, [](size_t, size_t) { return true; }, Limb(0));
    });
  }

  friend LUX_OUTLINE LaneField square(const LaneField& a) {
    return reduce([&](size_t k) LUX_INLINE_LAMBDA {
      const Limb cross = column(k, a, a, std::less{}, Limb(0));
      return column(k, a, a, std::equal_to{}, cross + cross);
    });
  }

  friend LUX_INLINE LaneField inverse_var(const LaneField& a) { return inverse(a); }

 private:
  // What a unit in the first column past the limbs is worth.
  static constexpr Constant kWrap = Constant::power_of_two(kCount * kBits) % Prime::kModulus;
  static_assert(Radix::kSplits || 2 * kBits + std::bit_width(kCount) < 64, "a column must not overflow");

  // `sum` plus column k of the products a[i] b[j] for which wanted(i, j).
  template <class Wanted>
  static LUX_INLINE Limb column(size_t k, const LaneField& a, const LaneField& b, const Wanted& wanted,
                                Limb sum) {
    LUX_UNROLL
    for (size_t i = 0; i < kCount; ++i) {
      if (const size_t j = k - i; j < kCount && wanted(i, j))
        sum = Radix::add_low(sum, a.digits[i], b.digits[j]);
      if constexpr (Radix::kSplits) {
        if (const size_t j = k - 1 - i; j < kCount && wanted(i, j))
          sum = Radix::add_high(sum, a.digits[i], b.digits[j]);
      }
    }
    return sum;
  }

  // Adds Factor times `digit` at limb `place`. Unless `Wide`, each product is known to fit a digit.
  template <const Constant& Factor, bool Wide, size_t N>
  static LUX_INLINE void add_multiple(Limbs<Limb, N>& limbs, size_t place, const Limb& digit) {
    constexpr size_t kDigits = limbs_for(Factor.bit_length(), kBits);
    const auto factor = limbs_of<Limb, kDigits, Factor, kBits>();
    LUX_UNROLL
    for (size_t i = place; i < place + kDigits; ++i) {
      limbs[i] = Radix::add_low(limbs[i], digit, factor[i - place]);
      if constexpr (Radix::kSplits && Wide)
        limbs[i + 1] = Radix::add_high(limbs[i + 1], digit, factor[i - place]);
    }
  }

  static LUX_INLINE Limb nothing(size_t) { return Limb(0); }

  // Restores the bounds. The top limb is below 2^(kTopBits + 16), and takes a carry of under half its range.
  template <class Addend>
  static LUX_INLINE Digits carried(Digits limbs, const Addend& addend) {
    const Limb excess = shr<Layout::kTopBits>(limbs[kTop]);
    limbs[kTop] = low_bits<Layout::kTopBits>(limbs[kTop]);
    add_multiple<CrandallPrime<Prime>::kC, false>(limbs, 0, excess);
    run_carries<kBits>(limbs, addend);
    return limbs;
  }

  // The upper columns go first, and the lower ones last, so that both runs of carries overlap with products.
  template <class Column>
  static LUX_INLINE LaneField reduce(const Column& column_at) {
    // Whole products fill their columns, so one more is carried early, to meet carried()'s bounds.
    constexpr size_t kUpper = Radix::kSplits ? kTop : kTop - 1;
    auto upper = zero_limbs<Limb, 2 * kCount>();
    run_carries<kBits, kUpper>(upper, column_at);
    auto folded = part<kCount + 1>(part<kCount>(upper));
    LUX_UNROLL
    for (size_t i = 0; i < kCount; ++i) add_multiple<kWrap, true>(folded, i, upper[kCount + i]);
    add_multiple<kWrap, true>(folded, 0, folded[kCount]);  // The last column was short, so this is a digit.
    return LaneField(carried(part<kCount>(folded), [&](size_t k) LUX_INLINE_LAMBDA {
      return k < kUpper ? column_at(k) : Limb(0);
    }));
  }
};

}  // namespace lux::math
