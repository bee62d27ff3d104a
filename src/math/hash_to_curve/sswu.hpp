// The simplified SWU map of RFC 9380, section 6.6.2, with no inversion: one power in Fp, or two for Fp2.
#pragma once

#include "math/curve/compression.hpp"

namespace lux::math {

// The RFC's sgn0, as a mask.
template <class Fp>
LUX_FORMULA typename Fp::Limb is_odd(const Quadratic<Fp>& a) {
  return is_odd(select(is_zero(a.c0), a.c1, a.c0));
}

// The product of `a` and its conjugates, which is a square in Fp just if `a` is one in its own Field.
template <class Fp>
LUX_INLINE Fp norm_to_base(const Fp& a) {
  return a;
}

template <class Fp>
LUX_INLINE Fp norm_to_base(const Quadratic<Fp>& a) {
  return norm(a);
}

// `Curve` is one of math/hash_to_curve/bls12_381.hpp. Its order is odd, so no y is 0.
template <class Curve, class F>
LUX_FORMULA Affine<F> simplified_swu(const F& u) {
  using Limb = typename F::Limb;
  using Fp = decltype(norm_to_base(u));
  const F a = F::template constant<Curve::kA>(), b = F::template constant<Curve::kB>(),
          z = F::template constant<Curve::kZ>();

  // The first candidate for x is n / e, with e in Fp and not 0. Its y^2 is h / e^4.
  const F w = z * square(u), t = square(w) + w, d = a * select(is_zero(t), z, F(-t));
  F n = b * t + b;
  if constexpr (Curve::kDegree == 2) n = n * conjugate(d);
  const Fp e = norm_to_base(d), e2 = square(e);
  const F h = (F(square(n) + a * e2) * n + b * (e2 * e)) * e;

  // With s^2 m e^2 = 1 or -1, m e s is a root of m or -m, and s times that is 1 / e or -1 / e.
  const Fp m = norm_to_base(h), me = m * e;
  const Fp s = Flow<Limb>::template call<inverse_root<Fp>>(me * e), either_root = me * s;
  const Limb is_square = is_zero(Fp(square(either_root) - m));
  const Fp over_e = s * either_root;

  // Otherwise x is w times as large, and y^2 is z (w u)^2 times as large.
  const Fp length = select(is_square, either_root, either_root * Fp::template constant<Curve::kRootFactor>());
  F y;
  if constexpr (Curve::kDegree == 2) {
    y = root_with_length(select(is_square, h, z * h), length);
  } else {
    y = length;
  }
  y = select(is_square, y, y * w * u) * square(over_e);
  return negated_if(is_odd(u) ^ is_odd(y), Affine<F>{select(is_square, n, F(-(n * w))) * over_e, y});
}

}  // namespace lux::math
