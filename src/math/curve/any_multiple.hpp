// k p for any point of a curve, whatever its order, by the fastest method that is right for it.
#pragma once

#include "math/curve/multiply.hpp"
#include "math/curve/subgroup.hpp"

namespace lux::math {

inline constexpr size_t kMultipleWidth = 5;

// k as the sum of parts[j] (-z)^j, for the parameter z of a BLS12 curve. The parts are odd, and below 2^65 in
// magnitude.
template <class Curve, class Limb>
struct SeedDigits {
  using Part = OddDigits<Limb, kMultipleWidth, 13>;

  std::array<Part, 4> parts;

  // `k` is below the order. If it is even, k plus the order stands for it.
  template <size_t N>
  static LUX_FORMULA SeedDigits of(Limbs<Limb, N> k) {
    static_assert(N * kLimbBits<Limb> == 256 && Curve::kMinusSeed.bit_length() == 64 &&
                  !Curve::kMinusSeed.bit(0));
    add(k, masked(~low_bit_mask(k[0]), limbs_of<Limb, N, Curve::Scalar::kModulus>()));
    SeedDigits digits;
    unrolled<3>([&](size_t j) LUX_INLINE_LAMBDA {
      // Within 1 of the exact quotient, so the remainder lies between z and -2 z.
      auto quotient = shifted<kScale, N>(product(k, limbs_of<Limb, N, kRatio>()));
      quotient[0] = quotient[0] | limb_of<Limb>(1);
      auto remainder = part<Part::kLimbs>(k);
      subtract(remainder,
               part<Part::kLimbs>(product(part<4>(quotient), limbs_of<Limb, 2, Curve::kMinusSeed>())));
      digits.parts[j] = Part::of(remainder);
      k = quotient;
    });
    digits.parts[3] = Part::of(part<Part::kLimbs>(k));
    return digits;
  }

 private:
  static constexpr int kScale = 256 + 63;
  static constexpr Constant kRatio = Constant::power_of_two(kScale) / Curve::kMinusSeed;
};

template <class Curve>
inline constexpr bool kUsesPsi = kIsBls12<Curve> && Curve::kDegree == 2;

// A scalar, recoded for the curve's method.
template <class Curve, class Limb>
struct Multiplier {
  using Integer = Limbs<Limb, 256 / kLimbBits<Limb>>;
  using Whole = WholeDigits<Curve, Limb, kMultipleWidth>;

  static LUX_FORMULA auto recoded(Integer k) {
    if constexpr (Curve::kPrimeOrder) {
      return SplitDigits<Curve, Limb>::of(k);
    } else if constexpr (kUsesPsi<Curve>) {
      return SeedDigits<Curve, Limb>::of(k);
    } else {
      k[0] = k[0] | limb_of<Limb>(1);
      return Whole::of(part<Whole::kLimbs>(k));
    }
  }

  Integer value;  // below the order, unless the curve has a term a x
  std::conditional_t<Curve::kPrimeOrder, SplitDigits<Curve, Limb>,
                     std::conditional_t<kUsesPsi<Curve>, SeedDigits<Curve, Limb>, Whole>>
      digits;

  static LUX_FORMULA Multiplier of(const Integer& k) { return {k, recoded(k)}; }
};

template <class Curve, class F>
class AnyMultiple {
  using Limb = typename F::Limb;
  using Loop = Flow<Limb>;
  using Law = GroupLaw<Curve, F>;
  static constexpr uint32_t kTableSize = 1 << (kMultipleWidth - 1);

 public:
  // Working memory. In vector lanes it is too large for a small stack.
  using Table = typename Loop::template Array<Affine<F>, kTableSize>;

  // The conditions of jacobian.hpp apply to `p`.
  static LUX_FORMULA Jacobian<F> of_var(const Jacobian<F>& p, const Multiplier<Curve, Limb>& k,
                                        Table& table) {
    if constexpr (Curve::kPrimeOrder) {
      Jacobian<F> multiple = multiply_var(Affine<F>{p.x, p.y}, k.digits);
      multiple.z = multiple.z * p.z;
      return multiple;
    } else if constexpr (kHasA<Curve>) {
      return Law::times_bits_var(p, k.value, 256);
    } else {
      const F z = filled(table, p);
      Limb fast = ~is_zero(z);
      Jacobian<F> multiple;
      if constexpr (kUsesPsi<Curve>) {
        fast = fast & in_subgroup_var<Curve>(p);
        multiple = by_psi(table, z, k.digits);
      } else {
        multiple = by_windows(table, k.digits, ~low_bit_mask(k.value[0]));
        multiple.z = multiple.z * z;
      }
      const Limb slow = ~fast & ~is_zero(p.z);
      Loop::rarely(slow, [&]() LUX_INLINE_LAMBDA {
        multiple = select(slow, Law::times_bits_var(p, k.value, 256), multiple);
      });
      return multiple;
    }
  }

 private:
  // Gives the z of the table's points.
  static LUX_OUTLINE F filled(Table& table, const Jacobian<F>& p) {
    return odd_multiples<kTableSize>(Affine<F>{p.x, p.y}, table) * p.z;
  }

  template <class Digits>
  static LUX_FORMULA Affine<F> next_term(const Table& table, Digits& k) {
    const auto digit = k.next();
    return negated_if(digit.negative, Affine<F>(look_up(table, digit.index)));
  }

  // Times k, or where the mask `less_one` is set, times k - 1.
  template <class Digits>
  static LUX_FORMULA Jacobian<F> by_windows(const Table& table, Digits k, const Limb& less_one) {
    Jacobian<F> sum = to_jacobian(next_term(table, k));
    Loop::repeat(Digits::kCount - 1, [&](const auto&) LUX_INLINE_LAMBDA {
      sum = Law::sum_var(Law::doubled(sum, Digits::kWidth), next_term(table, k));
    });
    const Affine<F> p = look_up(table, 0U);
    Law::add_if_var(less_one, sum, {p.x, -p.y});
    return sum;
  }

  // Galbraith, Lin and Scott's method, for a point of the subgroup, where psi is the product by z.
  static LUX_FORMULA Jacobian<F> by_psi(Table& table, const F& z, SeedDigits<Curve, Limb> k) {
    // psi keeps only a z that lies in Fp.
    const F one = F::template constant<kOne>();
    const Affine<F> scale = rescaled(one, one, conjugate(z));
    Loop::repeat(kTableSize, [&](const auto& i) LUX_INLINE_LAMBDA {
      const Affine<F> entry = look_up(table, i);
      put(table, i, Affine<F>{entry.x * scale.x, entry.y * scale.y});
    });

    // (-z)^j p is p, -psi(p), -turn(p) and turn(psi(p)), where turn multiplies x by a cube root of 1.
    const auto turn = norm(F::template constant<Curve::kPsiX>());
    k.parts[1].negate();
    k.parts[2].negate();
    Jacobian<F> sum = Law::infinity();
    Loop::repeat(SeedDigits<Curve, Limb>::Part::kCount, [&](const auto& i) LUX_INLINE_LAMBDA {
      sum = Law::doubled(sum, i == 0 ? 0 : kMultipleWidth);
      LUX_NO_UNROLL
      for (size_t j = 0; j < 4; ++j) {
        Affine<F> term = next_term(table, k.parts[j]);
        if (j % 2 == 1) term = psi<Curve>(term);
        if (j >= 2) term.x = term.x * turn;
        sum = Law::sum_var(sum, term);
      }
    });
    sum.z = sum.z * norm(z);
    return sum;
  }
};

}  // namespace lux::math
