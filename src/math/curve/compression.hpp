// A point from its x and one bit of its y.
#pragma once

#include "math/curve/curve.hpp"
#include "math/field/root.hpp"

namespace lux::math {

// SEC1's bit, as a mask.
template <class Fp>
LUX_FORMULA typename Fp::Limb is_odd(const Fp& a) {
  return low_bit_mask(to_integer(a)[0]);
}

// ZCash's bit: whether `a` exceeds -a. Just then does doubling it take away the odd prime.
template <class Fp>
LUX_FORMULA typename Fp::Limb is_larger(const Fp& a) {
  return is_odd(Fp(a + a));
}

template <class Fp>
LUX_FORMULA typename Fp::Limb is_larger(const Quadratic<Fp>& a) {
  return is_larger(select(is_zero(a.c1), a.c0, a.c1));
}

// The bit of the curve's standard encoding: ZCash's for the BLS12 family, else SEC1's.
template <class Curve, class F>
LUX_FORMULA typename F::Limb sign_of(const F& y) {
  if constexpr (kIsBls12<Curve>) {
    return is_larger(y);
  } else {
    return is_odd(y);
  }
}

// The y with this sign. If no point has this x, the pair is off the curve.
template <class Curve, class F>
LUX_FORMULA F decompressed_y(const F& x, const typename F::Limb& sign) {
  const F y = root_candidate(right_side<Curve>(x));
  return select(sign_of<Curve>(y) ^ sign, F(-y), y);
}

}  // namespace lux::math
