// What follows from a curve's header of constants.
//
// A Curve is y^2 = x^3 + kB, or with a kA y^2 = x^3 + kA x + kB, over the extension of degree kDegree of the
// prime Base. Scalar is the order of its subgroup, which is the whole curve if kPrimeOrder.
#pragma once

#include "math/curve/point.hpp"
#include "math/field/montgomery.hpp"
#include "math/field/quadratic.hpp"

namespace lux::math {

// The families of pairing curves.
template <class Curve>
inline constexpr bool kIsBls12 = requires { Curve::kMinusSeed; };
template <class Curve>
inline constexpr bool kIsBn = requires { Curve::kSeed; };

// The Field of the coordinates, given one for the base prime.
template <class Curve, class Fp>
using Extension = std::conditional_t<Curve::kDegree == 2, Quadratic<Fp>, Fp>;

// The one whose bytes are those of the C API, with any Limb.
template <class Curve, class Limb>
using StoredField = Extension<Curve, MontgomeryField<typename Curve::Base, Limb>>;

// y^2, for a point with this x.
template <class Curve, class F>
LUX_FORMULA F right_side(const F& x) {
  F factor = square(x);
  if constexpr (kHasA<Curve>) factor = factor + F::template constant<Curve::kA>();
  return factor * x + F::template constant<Curve::kB>();
}

template <class Curve, class F>
LUX_FORMULA typename F::Limb is_on_curve(const Affine<F>& p) {
  return is_zero(F(square(p.y) - right_side<Curve>(p.x)));
}

// Where an Affine may be infinity, that is (0, 0), which lies on no curve.
template <class F>
LUX_FORMULA typename F::Limb is_infinity(const Affine<F>& p) {
  return is_zero(p.x) & is_zero(p.y);
}

}  // namespace lux::math
