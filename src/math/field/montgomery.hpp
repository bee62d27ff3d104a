// The Field for any odd prime, in Montgomery form and full limbs.
#pragma once

#include "math/field/divsteps.hpp"
#include "math/field/montgomery_sum.hpp"
#include "math/field/power.hpp"

namespace lux::math {

// R is 2 to the modulus's bits, rounded up to 64.
template <class Prime>
struct MontgomeryPrime {
  static constexpr size_t kBits = 64 * limbs_for(Prime::kModulus.bit_length(), 64);
  static constexpr uint64_t kNegativeInverse = 0 - inverse_mod_word(Prime::kModulus);
  // How often the modulus fits in R.
  static constexpr uint64_t kRoom =
      (Constant::power_of_two(kBits) / Prime::kModulus).template digits<1>(64)[0];

  template <const Constant& Value>
  struct Form {
    static constexpr Constant kValue = (Value << kBits) % Prime::kModulus;
  };
  static constexpr Constant kRSquared = Constant::power_of_two(2 * kBits) % Prime::kModulus;

  template <size_t Shift>
  struct Multiple {
    static constexpr Constant kValue = Prime::kModulus << Shift;
  };
};

// The multiple of the modulus that clears the lowest limb of a sum.
template <class Prime, class Limb>
LUX_INLINE Limb clearing_multiple(Limb lowest) {
  constexpr uint64_t kFactor = MontgomeryPrime<Prime>::kNegativeInverse;
#ifdef __CUDA_ARCH__
  // ptxas would move a plain negation into the row's multiply-adds, and split each in two.
  if constexpr (std::is_same_v<Limb, uint32_t> && static_cast<uint32_t>(kFactor) == UINT32_MAX) {
    asm("sub.u32 %0, %0, 1; lop3.b32 %0, %0, 0, 0, 0x0F;" : "+r"(lowest));
    return lowest;
  } else
#endif
    return wide_product(lowest, limb_of<Limb>(kFactor))[0];
}

// The limbs hold value R mod the modulus, and are below it: the bytes of a coordinate in the C API.
template <class PrimeT, class LimbT>
struct MontgomeryField {
  using Prime = PrimeT;
  using Limb = LimbT;
  static constexpr size_t kBits = MontgomeryPrime<Prime>::kBits, kLimbs = kBits / kLimbBits<Limb>;
  using Integer = Limbs<Limb, kLimbs>;

  Integer limbs;

  // Any integer that fits the limbs.
  static LUX_INLINE MontgomeryField from_integer(const Integer& value) {
    return {times(value, {limbs_of<Limb, kLimbs, Constants::kRSquared>()})};
  }

  template <const Constant& Value>
  static LUX_INLINE MontgomeryField constant() {
    return {limbs_of<Limb, kLimbs, Constants::template Form<Value>::kValue>()};
  }

  static LUX_INLINE Integer modulus() { return limbs_of<Limb, kLimbs, Prime::kModulus>(); }

  // Any integer, mod the modulus.
  static LUX_INLINE Integer residue(Integer value) {
    constexpr size_t kSteps = std::bit_width(Constants::kRoom);
    unrolled<kSteps>([&](auto i) LUX_INLINE_LAMBDA {
      Integer less = value;
      const Limb borrow =
          subtract(less, limbs_of<Limb, kLimbs, Constants::template Multiple<kSteps - 1 - i>::kValue>());
      value = select(borrow, value, less);
    });
    return value;
  }

  // Below the modulus, even if the limbs are not.
  friend LUX_INLINE Integer to_integer(const MontgomeryField& a) {
    return Flow<Limb>::template call<reduced_limbs>(a.limbs);
  }

  // value a, as an integer below the modulus, for any `value`. It saves converting there and back.
  static LUX_INLINE Integer times(const Integer& value, const MontgomeryField& a) {
    return Flow<Limb>::template call<reduced_product>(a.limbs, value);
  }

  friend LUX_INLINE Limb is_zero(const MontgomeryField& a) { return is_zero(a.limbs); }

  friend LUX_FORMULA MontgomeryField select(const Limb& mask, const MontgomeryField& if_set,
                                            const MontgomeryField& if_clear) {
    return {select(mask, if_set.limbs, if_clear.limbs)};
  }

  friend LUX_FORMULA MontgomeryField operator+(MontgomeryField a, const MontgomeryField& b) {
    const Limb carry = add(a.limbs, b.limbs);
    return {below_modulus(a.limbs, carry)};
  }

  friend LUX_FORMULA MontgomeryField operator-(MontgomeryField a, const MontgomeryField& b) {
    const Limb borrow = subtract(a.limbs, b.limbs);
    add(a.limbs, masked(borrow, modulus()));
    return a;
  }

  friend LUX_FORMULA MontgomeryField operator-(const MontgomeryField& a) {
    return MontgomeryField{zero_limbs<Limb, kLimbs>()} - a;
  }

  friend LUX_FORMULA MontgomeryField half(const MontgomeryField& a) { return {half_mod(a.limbs, modulus())}; }

  friend LUX_INLINE MontgomeryField operator*(const MontgomeryField& a, const MontgomeryField& b) {
    return {times(b.limbs, a)};
  }

  friend LUX_INLINE MontgomeryField square(const MontgomeryField& a) {
    return {Flow<Limb>::template call<reduced_square>(a.limbs)};
  }

  // a b + c d, with one reduction where the limbs have room.
  friend LUX_INLINE MontgomeryField sum_of_products(const MontgomeryField& a, const MontgomeryField& b,
                                                    const MontgomeryField& c, const MontgomeryField& d) {
    if constexpr (Constants::kRoom >= 3) {
      return {Flow<Limb>::template call<reduced_products>(a.limbs, b.limbs, c.limbs, d.limbs)};
    } else {
      return a * b + c * d;
    }
  }

  // A sum of products that two others share. The arguments are factors, two by two.
  using Unreduced = Limbs<Limb, 2 * kLimbs>;
  template <class... Factors>
  static LUX_INLINE Unreduced unreduced_sum(const Factors&... factors) {
    return Flow<Limb>::template call<wide_products<typename Factors::Integer...>>(factors.limbs...);
  }

  // `shared` plus as many products again, with one reduction.
  template <class... Factors>
  static LUX_INLINE MontgomeryField reduced_sum(const Unreduced& shared, const Factors&... factors) {
    return {Flow<Limb>::template call<reduced_onto<sizeof...(Factors), typename Factors::Integer...>>(
        shared, factors.limbs...)};
  }

  // {f a, f b, f c}. The lower halves of a, b and c meet f / sqrt(R), which leaves each half a reduction.
  friend LUX_INLINE std::array<MontgomeryField, 3> times_each(const MontgomeryField& f,
                                                              const MontgomeryField& a,
                                                              const MontgomeryField& b,
                                                              const MontgomeryField& c)
    requires(MontgomeryPrime<Prime>::kRoom >= 3)
  {
    const Integer lowered = Flow<Limb>::template call<half_reduced>(f.limbs);
    return {{{Flow<Limb>::template call<split_product>(f.limbs, lowered, a.limbs)},
             {Flow<Limb>::template call<split_product>(f.limbs, lowered, b.limbs)},
             {Flow<Limb>::template call<split_product>(f.limbs, lowered, c.limbs)}}};
  }

  // (a0 + a1 u) (b0 + b1 u), where u^2 = -1.
  friend LUX_INLINE std::array<MontgomeryField, 2> complex_product(const MontgomeryField& a0,
                                                                   const MontgomeryField& a1,
                                                                   const MontgomeryField& b0,
                                                                   const MontgomeryField& b1)
    requires(MontgomeryPrime<Prime>::kRoom >= 4)
  {
    const auto parts = Flow<Limb>::template call<reduced_complex>(a0.limbs, a1.limbs, b0.limbs, b1.limbs);
    return {{{parts[0]}, {parts[1]}}};
  }

  // As inverse(), in whatever time the value takes.
  friend LUX_FORMULA MontgomeryField inverse_var(const MontgomeryField& a) {
    if constexpr (std::unsigned_integral<Limb>) {
      return from_integer(Flow<Limb>::template call<inverse_integer>(to_integer(a)));
    } else {
      return inverse(a);
    }
  }

 private:
  using Constants = MontgomeryPrime<Prime>;

  // For a value below twice the modulus, whose bit above the limbs is `carry`.
  static LUX_INLINE Integer below_modulus(const Integer& value, const Limb& carry) {
    Integer less = value;
    const Limb borrow = subtract(less, modulus());
    if constexpr (Constants::kRoom >= 2) {
      return select(borrow, value, less);
    } else {
      return select(borrow & is_zero(carry), value, less);
    }
  }

  // Divides (start + the rows) by `Steps` limbs, where add_rows(sum, i) adds those of limb i. With k rows to
  // a limb, each of a factor below the modulus, k + 1 times the modulus must fit in R.
  template <size_t Steps = kLimbs, class AddRows>
  static LUX_INLINE Integer divided(const Integer& start, const AddRows& add_rows) {
    const Integer prime = modulus();
    MontgomerySum<Limb, kLimbs> sum(start);
    unrolled<Steps>([&](size_t i) LUX_INLINE_LAMBDA {
      add_rows(sum, i);
      sum.add_row(prime, clearing_multiple<Prime>(sum.lowest()));
      sum.shift();
    });
    return sum.total();
  }

  // wide / R, for `wide` below the modulus times R.
  static LUX_INLINE Integer reduce(const Limbs<Limb, 2 * kLimbs>& wide) {
    Integer sum = divided(part<kLimbs>(wide), [](auto&, size_t) LUX_INLINE_LAMBDA {});
    const Limb carry = add(sum, part<kLimbs, kLimbs>(wide));
    return below_modulus(sum, carry);
  }

  static LUX_INLINE Integer reduced_limbs(const Integer& a) { return reduce(part<2 * kLimbs>(a)); }
  static LUX_INLINE Integer reduced_square(const Integer& a) { return reduce(square(a)); }

  // `a` is below the modulus.
  static LUX_INLINE Integer reduced_product(const Integer& a, const Integer& b) {
    if constexpr (Constants::kRoom >= 2) {
      const auto row = [&](auto& sum, size_t i) LUX_INLINE_LAMBDA { sum.add_row(a, b[i]); };
      return below_modulus(divided(zero_limbs<Limb, kLimbs>(), row), limb_of<Limb>(0));
    } else {
      return reduce(product(a, b));
    }
  }

  // The rows of limb i of a b + .... Each first factor is below the modulus.
  template <class... Rest>
  static LUX_INLINE void add_rows(MontgomerySum<Limb, kLimbs>& sum, size_t i, const Integer& a,
                                  const Integer& b, const Rest&... rest) {
    sum.add_row(a, b[i]);
    if constexpr (sizeof...(Rest) != 0) add_rows(sum, i, rest...);
  }

  static LUX_INLINE Integer reduced_products(const Integer& a, const Integer& b, const Integer& c,
                                             const Integer& d) {
    const auto rows = [&](auto& sum, size_t i) LUX_INLINE_LAMBDA { add_rows(sum, i, a, b, c, d); };
    return below_modulus(divided(zero_limbs<Limb, kLimbs>(), rows), limb_of<Limb>(0));
  }

  template <class... Factors>
  static LUX_INLINE Unreduced wide_products(const Factors&... factors) {
    Unreduced wide;
    MontgomerySum<Limb, kLimbs> sum(zero_limbs<Limb, kLimbs>());
    unrolled<kLimbs>([&](size_t i) LUX_INLINE_LAMBDA {
      add_rows(sum, i, factors...);
      wide[i] = sum.lowest();
      sum.shift();
    });
    const Integer high = sum.total();
    unrolled<kLimbs>([&](size_t i) LUX_INLINE_LAMBDA { wide[kLimbs + i] = high[i]; });
    return wide;
  }

  // `start` and the products are together at most `Squares` times the modulus squared.
  template <size_t Squares, class... Factors>
  static LUX_INLINE Integer reduced_onto(const Unreduced& start, const Factors&... factors) {
    static_assert(sizeof...(Factors) / 2 < Constants::kRoom && Squares <= 2 * Constants::kRoom);
    Integer total = divided(part<kLimbs>(start),
                            [&](auto& sum, size_t i) LUX_INLINE_LAMBDA { add_rows(sum, i, factors...); });
    add(total, part<kLimbs, kLimbs>(start));
    if constexpr (Squares > Constants::kRoom) total = below_modulus(total, limb_of<Limb>(0));
    return below_modulus(total, limb_of<Limb>(0));
  }

  static LUX_INLINE Integer half_reduced(const Integer& a) {
    return divided<kLimbs / 2>(a, [](auto&, size_t) LUX_INLINE_LAMBDA {});
  }

  static LUX_INLINE Integer split_product(const Integer& f, const Integer& lowered, const Integer& a) {
    const auto rows = [&](auto& sum, size_t i) LUX_INLINE_LAMBDA {
      sum.add_row(lowered, a[i]);
      sum.add_row(f, a[kLimbs / 2 + i]);
    };
    // The sum is below 3 times the modulus, and seldom reaches twice that.
    Integer result = below_modulus(divided<kLimbs / 2>(zero_limbs<Limb, kLimbs>(), rows), limb_of<Limb>(0));
    Flow<Limb>::rarely(is_zero(below(result.back(), modulus().back())),
                       [&]() LUX_INLINE_LAMBDA { result = below_modulus(result, limb_of<Limb>(0)); });
    return result;
  }

  // Three products and two reductions: both parts share b0 (a0 + a1). The sums stay below twice the modulus.
  static LUX_INLINE std::array<Integer, 2> reduced_complex(const Integer& a0, const Integer& a1,
                                                           const Integer& b0, const Integer& b1) {
    Integer sum = a0;
    add(sum, a1);
    const Unreduced shared = wide_products(b0, sum);
    Integer minus_b0 = modulus(), minus_both = modulus();
    subtract(minus_b0, b0);
    subtract(minus_both, b1);
    add(minus_both, minus_b0);
    const Integer real = reduced_onto<4>(shared, a1, minus_both);
    add(minus_b0, b1);
    return {real, reduced_onto<4>(shared, a0, minus_b0)};
  }

  static LUX_INLINE Integer inverse_integer(const Integer& a) {
    return Divsteps<Prime, Limb>::inverse_var(a);
  }
};

}  // namespace lux::math
