// The stages from integers to a point of BLS12-381's subgroup, as in RFC 9380. The isogeny is a homomorphism,
// so a sum of maps takes it once.
#pragma once

#include "math/curve/subgroup.hpp"
#include "math/hash_to_curve/bls12_381.hpp"
#include "math/hash_to_curve/isogeny.hpp"
#include "math/hash_to_curve/sswu.hpp"

namespace lux::math {

template <class Limb>
using Integer512 = Limbs<Limb, 512 / kLimbBits<Limb>>;

template <class Prime>
struct Wrap384 {
  static constexpr Constant kValue = Constant::power_of_two(384) % Prime::kModulus;
};

template <class Fp>
LUX_FORMULA Fp from_integer512(const Integer512<typename Fp::Limb>& value) {
  const Fp high = Fp::from_integer(part<Fp::kLimbs, Fp::kLimbs>(value));
  return high * Fp::template constant<Wrap384<typename Fp::Prime>::kValue>() +
         Fp::from_integer(part<Fp::kLimbs>(value));
}

// The first stage, for the element whose part i is integer(i).
template <class Curve, class Fp, class Integer>
LUX_FORMULA Affine<Extension<Curve, Fp>> map_to_isogenous(const Integer& integer) {
  if constexpr (Curve::kDegree == 2) {
    return simplified_swu<Isogenous<Curve>>(
        Quadratic<Fp>{from_integer512<Fp>(integer(0)), from_integer512<Fp>(integer(1))});
  } else {
    return simplified_swu<Isogenous<Curve>>(from_integer512<Fp>(integer(0)));
  }
}

// The second: the point of `Curve` for mapped(0), or if `two` for its sum with mapped(1).
template <class Curve, class F, class Mapped>
LUX_FORMULA Jacobian<F> image_of_sum_var(const Mapped& mapped, bool two) {
  Jacobian<F> sum = to_jacobian<F>(mapped(0));
  if (two) sum = GroupLaw<Isogenous<Curve>, F>::sum_var(sum, mapped(1));
  return isogeny<Isogenous<Curve>>(sum);
}

// What the third needs, for a point that one thread or lane holds.
template <class Curve, class F>
struct SoloLaw : GroupLaw<Curve, F> {
  static LUX_INLINE Jacobian<F> times_minus_seed_var(const Jacobian<F>& p) {
    return Flow<typename F::Limb>::template call<times_constant_var<Curve, Curve::kMinusSeed, F>>(p);
  }
  static LUX_FORMULA Jacobian<F> psi(const Jacobian<F>& p) { return math::psi<Curve>(p); }
};

// The third: the RFC's h_eff times `p`. With the seed z that is 1 - z in G1, and in G2 Budroni and Pintore's
// z^2 - z - 1 + (z - 1) psi + 2 psi^2.
template <class Curve, class Law, class Point>
LUX_FORMULA Point clear_cofactor_var(const Point& p) {
  if constexpr (Curve::kDegree == 1) {
    return Law::sum_var(Law::times_minus_seed_var(p), p);
  } else {
    const Point q = Law::sum_var(Law::times_minus_seed_var(p), Law::negated(Law::psi(p)));
    const Point most = Law::sum_var(Law::times_minus_seed_var(q), q);
    return Law::sum_var(most, Law::sum_var(Law::psi(Law::psi(Law::doubled(p))), Law::negated(p)));
  }
}

}  // namespace lux::math
