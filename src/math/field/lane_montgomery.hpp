// The Field for vector lanes and any odd prime, in Montgomery form. lane_sum.hpp describes the Radix.
//
// Sums and differences are LaneSums. Naming the Field reduces one, at about a fifth of a product's cost. A
// product takes them as they are, and does only what their weights call for, so hot code keeps them `auto`.
#pragma once

#include "math/field/batch_inverse.hpp"
#include "math/field/lane_product.hpp"

namespace lux::math {

// The digits hold value R mod the modulus, and are below twice the modulus.
template <class PrimeT, class Radix>
struct LaneMontgomery : LaneSum<MontgomeryLayout<PrimeT, Radix>, 1> {
  using Prime = PrimeT;
  using Limb = typename Radix::Limb;
  using Layout = MontgomeryLayout<Prime, Radix>;
  static constexpr size_t kLimbs = MontgomeryPrime<Prime>::kBits / 64;
  using Integer = Limbs<Limb, kLimbs>;

 private:
  using Digits = typename Layout::Digits;
  template <unsigned Weight>
  using Sum = LaneSum<Layout, Weight>;
  static constexpr size_t kBits = Layout::kBits, kCount = Layout::kCount, kTop = Layout::kTop;
  // R is 2^kShift times that of MontgomeryField.
  static constexpr int kShift = int{kCount * kBits - 64 * kLimbs};

  template <const Constant& Value>
  struct Form {
    static constexpr Constant kValue = (Value << kCount * kBits) % Prime::kModulus;
  };
  static constexpr Constant kComplement = Layout::kR - Prime::kModulus;

  LUX_INLINE explicit LaneMontgomery(const Digits& value) : Sum<1>{value} {}

 public:
  LaneMontgomery() = default;

  template <unsigned Weight>
  LUX_INLINE LaneMontgomery(const Sum<Weight>& sum)  // NOLINT(google-explicit-constructor)
      : LaneMontgomery(reduced(sum.digits)) {}

  template <const Constant& Value>
  static LUX_INLINE LaneMontgomery constant() {
    return LaneMontgomery(Layout::template digits_of<Form<Value>::kValue>());
  }

  static LUX_INLINE Integer modulus() { return limbs_of<Limb, kLimbs, Prime::kModulus>(); }

  // Any integer that fits the limbs.
  static LUX_FORMULA LaneMontgomery from_integer(const Integer& value) {
    return from_limbs(value) * constant<Form<kOne>::kValue>();
  }

  // Below the modulus.
  friend LUX_FORMULA Integer to_integer(const LaneMontgomery& a) {
    return times(limbs_of<Limb, kLimbs, kOne>(), a);
  }

  // value a, as an integer below the modulus, for any `value`.
  static LUX_FORMULA Integer times(const Integer& value, const LaneMontgomery& a) {
    return to_limbs(from_limbs(value) * a);
  }

  // From the limbs of a MontgomeryField, which need not be below the modulus.
  static LUX_FORMULA LaneMontgomery from_stored(const Integer& limbs) {
    return LaneMontgomery(reduced(regroup<64, kBits, kCount, -kShift>(limbs)));
  }

  // To those limbs, below the modulus.
  friend LUX_FORMULA Integer to_stored(const LaneMontgomery& a) {
    Digits digits = canonical(a.digits);
    const Limb inverse = low_bits<kShift>(Limb(MontgomeryPrime<Prime>::kNegativeInverse));
    add_multiple(digits, low_bits<kShift>(Radix::wrapped(digits[0], inverse)), Layout::modulus());
    return regroup<kBits, 64, kLimbs, kShift>(digits);
  }

  // The element whose own form is `limbs`, which are below twice the modulus. For the limbs of a
  // MontgomeryField, or for an integer, that is a fixed multiple of their value: all that a linear map needs.
  static LUX_INLINE LaneMontgomery from_limbs(const Integer& limbs) {
    return LaneMontgomery(regroup<64, kBits, kCount>(limbs));
  }

  // The same for any limbs.
  static LUX_INLINE LaneMontgomery from_any_limbs(const Integer& limbs) {
    return LaneMontgomery(reduced(regroup<64, kBits, kCount>(limbs)));
  }

  // The way back, below the modulus.
  friend LUX_FORMULA Integer to_limbs(const LaneMontgomery& a) {
    return regroup<kBits, 64, kLimbs>(canonical(a.digits));
  }

  friend LUX_INLINE LaneMontgomery select(const Limb& mask, const LaneMontgomery& if_set,
                                          const LaneMontgomery& if_clear) {
    return LaneMontgomery(select(mask, if_set.digits, if_clear.digits));
  }

  // 0 gives 0. The lanes share one inversion.
  friend LUX_OUTLINE LaneMontgomery inverse_var(const LaneMontgomery& a) {
    using One = MontgomeryField<Prime, uint64_t>;
    constexpr size_t kLanes = sizeof(Limb) / sizeof(uint64_t);
    const Limb zero = is_zero(a);
    auto words = std::bit_cast<std::array<std::array<uint64_t, kLanes>, kLimbs>>(
        to_stored(select(zero, constant<kOne>(), a)));
    const auto value = [&](size_t lane) {
      return One{make_array<kLimbs>([&](size_t i) { return words[i][lane]; })};
    };
    std::array<One, kLanes> inverses;
    batch_inverse_var(kLanes, value, inverses.data());
    for (size_t lane = 0; lane < kLanes; ++lane) {
      for (size_t i = 0; i < kLimbs; ++i) words[i][lane] = inverses[lane].limbs[i];
    }
    return select(zero, a, from_stored(std::bit_cast<Integer>(words)));
  }

  // As MontgomeryField's.
  using Unreduced = typename LaneProduct<Layout>::Columns;
  template <class... Factors>
  static LUX_INLINE Unreduced unreduced_sum(const Factors&... factors) {
    Unreduced sum;
    LaneProduct<Layout>::unreduced(sum, static_cast<const LaneMontgomery&>(factors).digits...);
    return sum;
  }

  template <class... Factors>
  static LUX_INLINE LaneMontgomery reduced_sum(const Unreduced& shared, const Factors&... factors) {
    static_assert(sizeof...(Factors) <= Layout::kRoom);
    LaneMontgomery result;
    LaneProduct<Layout>::products_onto(result.digits, shared,
                                       static_cast<const LaneMontgomery&>(factors).digits...);
    return result;
  }

  friend LUX_FORMULA std::array<LaneMontgomery, 2> complex_product(const LaneMontgomery& a0,
                                                                   const LaneMontgomery& a1,
                                                                   const LaneMontgomery& b0,
                                                                   const LaneMontgomery& b1)
    requires(Layout::kRoom >= 8)
  {
    using Product = LaneProduct<Layout>;
    Unreduced shared;
    std::array<LaneMontgomery, 2> parts;
    Product::unreduced(shared, b0.digits, factor<1, 2>(a0 + a1));
    Product::products_onto(parts[0].digits, shared, a1.digits, factor<1, 2>(-(b0 + b1)));
    Product::products_onto(parts[1].digits, shared, a0.digits, factor<1, 2>(b1 - b0));
    return parts;
  }

  // The limbs of `a` as a factor beside one of weight `Other`, in a sum of `Terms` products.
  template <unsigned Other, unsigned Terms, unsigned Weight>
  static LUX_INLINE decltype(auto) factor(const Sum<Weight>& a) {
    // The heavier of the two gives way first.
    constexpr auto exceeds = [](unsigned most) {
      return Weight >= Other ? Weight * Other > most : Weight > most;
    };
    if constexpr (exceeds(Layout::kRoom / Terms)) {
      return reduced(a.digits);
    } else if constexpr (!exceeds(Layout::slack(Terms))) {
      return (a.digits);
    } else if constexpr (Radix::kSplits) {
      Digits digits = a.digits;
      run_carries<kBits>(digits);
      return digits;
    } else {  // A column has room for limbs that are a little over a digit, so no carry waits for another.
      return make_array<kCount>([&](size_t i) LUX_INLINE_LAMBDA {
        const Limb own = i < kTop ? low_bits<kBits>(a.digits[i]) : a.digits[i];
        return i > 0 ? own + shr<kBits>(a.digits[i - 1]) : own;
      });
    }
  }

 private:
  // digits += small factor mod R, with the carries run.
  static LUX_INLINE void add_multiple(Digits& digits, const Limb& small, const Digits& factor) {
    unrolled<kCount>([&](size_t i) LUX_INLINE_LAMBDA {
      digits[i] = Radix::add_low(digits[i], small, factor[i]);
      if constexpr (Radix::kSplits) {
        if (i < kTop) digits[i + 1] = Radix::add_high(digits[i + 1], small, factor[i]);
      }
    });
    run_carries<kBits>(digits);
    digits[kTop] = low_bits<kBits>(digits[kTop]);
  }

  // For a value below R, or a sum of any weight. The quotient comes from the top limb alone, and is short of
  // the true one by less than 1.1.
  static LUX_INLINE Digits reduced(Digits digits) {
    constexpr size_t kTopBits = Prime::kModulus.bit_length() - kTop * kBits,
                     kKept = std::min<size_t>(kTopBits, 20);
    constexpr size_t kScale = kKept + (Radix::kSplits ? 50 : 30);
    constexpr Constant kReciprocal =
        Constant::power_of_two(kTop * kBits + kTopBits - kKept + kScale) / Prime::kModulus;
    static_assert(kKept >= 16);
    const Limb top = shr<kTopBits - kKept>(digits[kTop]), reciprocal(kReciprocal.digits<1>(64)[0]);
    Limb quotient;
    if constexpr (Radix::kSplits) {
      quotient = shr<kScale - kBits>(Radix::add_high(Limb(0), top, reciprocal));
    } else {
      quotient = shr<kScale>(Radix::add_low(Limb(0), top, reciprocal));
    }
    add_multiple(digits, quotient, Layout::template digits_of<kComplement>());
    return digits;
  }

  static LUX_INLINE Digits canonical(const Digits& digits) {
    Digits less = digits;
    const Digits& complement = Layout::template digits_of<kComplement>();
    run_carries<kBits>(less, [&](size_t i) LUX_INLINE_LAMBDA { return complement[i]; });
    const Limb was_below = is_zero(shr<kBits>(less[kTop]));
    less[kTop] = low_bits<kBits>(less[kTop]);
    return select(was_below, digits, less);
  }
};

template <class P, class R, unsigned Weight>
using MontgomeryLaneSum = LaneSum<MontgomeryLayout<P, R>, Weight>;

template <class P, class R, unsigned A, unsigned B>
LUX_INLINE LaneMontgomery<P, R> operator*(const MontgomeryLaneSum<P, R, A>& a,
                                          const MontgomeryLaneSum<P, R, B>& b) {
  using F = LaneMontgomery<P, R>;
  F result;
  LaneProduct<typename F::Layout>::product(result.digits, F::template factor<B, 1>(a),
                                           F::template factor<A, 1>(b));
  return result;
}

template <class P, class R, unsigned A>
LUX_INLINE LaneMontgomery<P, R> square(const MontgomeryLaneSum<P, R, A>& a) {
  using F = LaneMontgomery<P, R>;
  F result;
  LaneProduct<typename F::Layout>::square(result.digits, F::template factor<A, 1>(a));
  return result;
}

// a b + c d, with one reduction.
template <class P, class R, unsigned A, unsigned B, unsigned C, unsigned D>
LUX_INLINE LaneMontgomery<P, R> sum_of_products(const MontgomeryLaneSum<P, R, A>& a,
                                                const MontgomeryLaneSum<P, R, B>& b,
                                                const MontgomeryLaneSum<P, R, C>& c,
                                                const MontgomeryLaneSum<P, R, D>& d) {
  using F = LaneMontgomery<P, R>;
  F result;
  LaneProduct<typename F::Layout>::products(result.digits, F::template factor<B, 2>(a),
                                            F::template factor<A, 2>(b), F::template factor<D, 2>(c),
                                            F::template factor<C, 2>(d));
  return result;
}

}  // namespace lux::math
