// The random weights of a batch check on BLS12-381, at half the doublings of a 64-bit multiplier.
//
// 64 bits are 16 signed odd digits, which go in turn to a and to b, and stand for the weight a - z^2 b. Both
// are odd and below 2^32 in magnitude, and 2^33 < z^2 < order / 2^34. So the weights differ mod the order,
// and none is 0.
#pragma once

#include "math/curve/digits.hpp"
#include "math/curve/jacobian.hpp"

namespace lux::math {

template <class Curve, class F>
class Weighted {
  using Limb = typename F::Limb;
  using Loop = Flow<Limb>;
  using Law = GroupLaw<Curve, F>;
  using Digits = OddDigits<Limb, 4, 16>;
  using Table = typename Loop::template Array<Affine<F>, Digits::kTableSize>;

 public:
  using Bits = Limbs<Limb, 64 / kLimbBits<Limb>>;

  // `p` lies in the subgroup, and may be infinity.
  static LUX_FORMULA Jacobian<F> of_var(const Affine<F>& p, const Bits& bits) {
    Table table;
    const F table_z = filled(table, p);
    Digits digits{shifted<-int{kLimbBits<Limb>}, Digits::kLimbs>(bits)};
    Jacobian<F> sum = to_jacobian(next_term(table, digits));
    Loop::repeat(Digits::kCount - 1, [&](const auto& i) LUX_INLINE_LAMBDA {
      Affine<F> term = next_term(table, digits);
      Loop::alternate(
          i, [&]() LUX_INLINE_LAMBDA { term.x = turned(term.x); },
          [&]() LUX_INLINE_LAMBDA { sum = Law::doubled(sum, Digits::kWidth); });
      sum = Law::sum_var(sum, term);
    });
    sum.z = sum.z * table_z;
    return sum;
  }

 private:
  static LUX_OUTLINE F filled(Table& table, const Affine<F>& p) {
    return odd_multiples<Digits::kTableSize>(p, table);
  }

  static LUX_FORMULA Affine<F> next_term(const Table& table, Digits& digits) {
    const auto digit = digits.next();
    return negated_if(digit.negative, Affine<F>(look_up(table, digit.index)));
  }

  // (turned(x), y) is -z^2 (x, y).
  static LUX_FORMULA F turned(const F& x) {
    if constexpr (Curve::kDegree == 1) {
      return x * F::template constant<Curve::kBeta>();
    } else {
      return x * decltype(x.c0)::template constant<Turn<Curve>::kFactor>();
    }
  }

  // The norm of psi's factor -beta u is beta^2, the other cube root of 1.
  template <class Twist>
  struct Turn {
    static constexpr Constant kFactor = Twist::kPsiX.c1 - 1;
  };
};

}  // namespace lux::math
