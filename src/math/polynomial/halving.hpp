// Divides a polynomial by X - z from its values on roots of unity, with no inversion, and so for every z.
//
// With p(X) = e(X^2) + X o(X^2), let h = e + z o, which is half as long. Then p(z) = h(z^2), and the
// quotients q = (p - p(z)) / (X - z) and s = (h - p(z)) / (X - z^2) obey q(X) = o(X^2) + (z + X) s(X^2).
// Halving p down to a constant gives p(z), whose quotient is 0, and the way back gives q.
#pragma once

#include "math/portability.hpp"

namespace lux::math {

// For the roots x and -x.
template <class F>
struct RootPair {
  F x, half_inverse;  // 1 / 2x
};

// From p(x) and p(-x) to h(x^2) and o(x^2).
template <class F>
LUX_FORMULA void halve(F& a, F& b, const RootPair<F>& roots, const F& z) {
  b = (a - b) * roots.half_inverse;
  a = a + (z - roots.x) * b;
}

// From s(x^2) and o(x^2) to q(x) and q(-x).
template <class F>
LUX_FORMULA void unhalve(F& a, F& b, const RootPair<F>& roots, const F& z) {
  const F s = a;
  a = b + (z + roots.x) * s;
  b = b + (z - roots.x) * s;
}

}  // namespace lux::math
