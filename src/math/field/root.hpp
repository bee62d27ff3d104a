// Square roots in Fp and Fp2, for a prime that is 3 mod 4.
#pragma once

#include "math/field/power.hpp"
#include "math/field/quadratic.hpp"

namespace lux::math {

template <class Prime>
struct InverseRootExponent {
  static constexpr Constant kValue = Exponents<Prime>::kRoot - 1;
};

// The t for which t^2 a is 1 if `a` is a square other than 0, and -1 if it is none.
template <class Fp>
LUX_INLINE Fp inverse_root(const Fp& a) {
  return power<InverseRootExponent<typename Fp::Prime>::kValue>(a);
}

// A square root of the square `a`, given one of its norm. With d = (c0 + length) / 2, the root of whichever
// of d and -d is a square is one part of it.
template <class Fp>
LUX_FORMULA Quadratic<Fp> root_with_length(const Quadratic<Fp>& a, const Fp& length) {
  const Fp d = select(is_zero(a.c1), a.c0, Fp(half(Fp(a.c0 + length))));
  const Fp t = Flow<typename Fp::Limb>::template call<inverse_root<Fp>>(d);
  const Fp part = t * d, other = Fp(half(a.c1)) * t;
  return select(is_zero(Fp(square(part) - d)), Quadratic<Fp>{part, other}, Quadratic<Fp>{-other, part});
}

// A square root of `a`, if it has one, with two powers in Fp.
template <class Fp>
LUX_FORMULA Quadratic<Fp> root_candidate(const Quadratic<Fp>& a) {
  const Fp length2 = norm(a);
  return root_with_length(a, length2 * Flow<typename Fp::Limb>::template call<inverse_root<Fp>>(length2));
}

}  // namespace lux::math
