// Multiples in the subgroups of a BLS12 curve, where a cube root of 1 on x multiplies by lambda = -z^2. The
// order is about z^4, so a division by z^2 halves a scalar.
#pragma once

#include "math/curve/digits.hpp"
#include "math/curve/jacobian.hpp"

namespace lux::math {

template <class Curve>
inline constexpr Constant kSeedSquared = [] {
  Constant product;
  for (size_t bit = 0; bit < Curve::kMinusSeed.bit_length(); ++bit) {
    if (Curve::kMinusSeed.bit(bit)) product = product + (Curve::kMinusSeed << bit);
  }
  return product;
}();

// k as plain + lambda turned. Both are odd, and below 2^kBits in magnitude.
template <class Curve, class Limb>
struct Halves {
  static constexpr uint32_t kBits = 128, kWidth = 4;
  using Half = OddDigits<Limb, kWidth, kBits / kWidth>;

  Half plain, turned;

  // `k` is below the order. With fewer `Bits`, it is a + b z^2 for positive odd a and b below 2^Bits, and
  // the digits end early.
  template <uint32_t Bits = kBits, size_t N>
  static LUX_FORMULA Halves of(Limbs<Limb, N> k) {
    static_assert(N * kLimbBits<Limb> == 2 * kBits && Bits % kWidth == 0 && !Curve::kMinusSeed.bit(0));
    const Limb even = ~low_bit_mask(k[0]);
    auto opposite = limbs_of<Limb, N, Curve::Scalar::kModulus>();
    subtract(opposite, k);
    k = select(even, opposite, k);

    // The estimate falls short by less than k / 2^256, so the remainder lies between -z^2 and 1.46 z^2.
    auto quotient = part<N / 2, N>(product(k, limbs_of<Limb, Half::kLimbs, kRatio>()));
    quotient[0] = quotient[0] | limb_of<Limb>(1);
    auto remainder = part<Half::kLimbs>(k);
    subtract(remainder, part<Half::kLimbs>(product(quotient, limbs_of<Limb, N / 2, kSeedSquared<Curve>>())));

    const auto digits = [](const auto& half, const Limb& negative) LUX_INLINE_LAMBDA {
      const Half made = Half::of(shifted<int{Bits} - int{kBits}, Half::kLimbs>(half));
      return Half{
          make_array<Half::kLimbs>([&](size_t i) LUX_INLINE_LAMBDA { return made.windows[i] ^ negative; })};
    };
    return {digits(remainder, even), digits(quotient, ~even)};
  }

  // The random weight of a batch check: the high 32 bits are the digits of `plain`, and the low ones those of
  // `turned`. As 2^33 < z^2 < order / 2^34, the 2^64 weights differ mod the order, and none is 0.
  static constexpr uint32_t kWeightBits = 32;
  using Weight = Limbs<Limb, 2 * kWeightBits / kLimbBits<Limb>>;
  static LUX_FORMULA Halves of_weight(const Weight& bits) {
    constexpr int kAbove = Half::kLimbs * kLimbBits<Limb> - 2 * kWeightBits;
    return {{shifted<-kAbove, Half::kLimbs>(bits)},
            {shifted<-kAbove - int{kWeightBits}, Half::kLimbs>(bits)}};
  }

 private:
  static constexpr Constant kRatio = Constant::power_of_two(2 * kBits) / kSeedSquared<Curve>;
};

// On the twist it is the norm of psi's factor -beta u: beta^2, the other cube root of 1.
template <class Twist>
inline constexpr Constant kTwistBeta = Twist::kPsiX.c1 - 1;

// The x of lambda (x, y).
template <class Curve, class F>
LUX_FORMULA F turned_x(const F& x) {
  if constexpr (Curve::kDegree == 1) {
    return x * F::template constant<Curve::kBeta>();
  } else {
    return x * decltype(x.c0)::template constant<kTwistBeta<Curve>>();
  }
}

// As a call, so that its temporaries leave the stack before the additions need it.
template <uint32_t Count, class F, class Table>
LUX_OUTLINE F fill_odd_multiples(const Affine<F>& p, Table& table) {
  return odd_multiples<Count>(p, table);
}

// k p, for a k that was split with these `bits`. Law is GroupLaw, or has its doubled() and sum_var().
template <class Law, class Curve, class F>
LUX_FORMULA Jacobian<F> times_halves_var(const Jacobian<F>& p, Halves<Curve, typename F::Limb> k,
                                         uint32_t bits) {
  using Loop = Flow<typename F::Limb>;
  using Half = decltype(k.plain);

  typename Loop::template Array<Affine<F>, Half::kTableSize> table;
  const F z = fill_odd_multiples<Half::kTableSize>(Affine<F>{p.x, p.y}, table) * p.z;
  const auto next_term = [&](Half& half) LUX_INLINE_LAMBDA {
    const auto digit = half.next();
    return negated_if(digit.negative, Affine<F>(look_up(table, digit.index)));
  };

  Jacobian<F> sum = to_jacobian(next_term(k.plain));
  Loop::repeat(bits / Half::kWidth, [&](const auto& i) LUX_INLINE_LAMBDA {
    if (i != 0) sum = Law::sum_var(Law::doubled(sum, Half::kWidth), next_term(k.plain));
    const Affine<F> term = next_term(k.turned);
    sum = Law::sum_var(sum, Affine<F>{turned_x<Curve>(term.x), term.y});
  });
  sum.z = sum.z * z;
  return sum;
}

// `p` may be infinity.
template <class Curve, class F>
LUX_FORMULA Jacobian<F> weighted_var(const Affine<F>& p,
                                     const typename Halves<Curve, typename F::Limb>::Weight& bits) {
  using Split = Halves<Curve, typename F::Limb>;
  return times_halves_var<GroupLaw<Curve, F>>(to_jacobian(p), Split::of_weight(bits), Split::kWeightBits);
}

}  // namespace lux::math
