// An isogeny of odd degree by Velu's formulas, which need only the x of the kernel's points.
#pragma once

#include "math/curve/point.hpp"

namespace lux::math {

template <class Curve, size_t Index>
struct KernelPoint {
  static constexpr auto kX = Curve::kKernel[Index];
};

// `Curve` is one of math/hash_to_curve/bls12_381.hpp. Infinity and the kernel's points give infinity.
//
// Each q of kKernel adds v / (x - q) + u / (x - q)^2 to x, where u is 4 (q^3 + a q + b) and v half its
// derivative; y is multiplied by the derivative of that sum. All this holds on the isomorphic curve on which
// `p` is affine.
template <class Curve, class F>
LUX_FORMULA Jacobian<F> isogeny(const Jacobian<F>& p) {
  const F z2 = square(p.z), z4 = square(z2);
  const F a = F::template constant<Curve::kA>() * z4, b = F::template constant<Curve::kB>() * z4 * z2;
  const auto doubled = [](const F& value) { return F(value + value); };

  // Over d^2 and d^3.
  F x = p.x, derivative = F::template constant<kOne>(), d = derivative;
  const auto add_pole = [&](const F& at) {
    const F q = at * z2, q2 = square(q), q2a = q2 + a;
    const F u = doubled(doubled(q2a * q + b)), v = doubled(q2a + q2 + q2);
    const F run = p.x - q, run2 = square(run), numerator = v * run + u, d2 = square(d);
    x = x * run2 + numerator * d2;
    derivative = derivative * (run2 * run) - F(numerator + u) * (d2 * d);
    d = d * run;
  };
  constexpr size_t kPoles = std::tuple_size_v<decltype(Curve::kKernel)>;
  unrolled<kPoles>(
      [&](auto i) { add_pole(F::template constant<KernelPoint<Curve, decltype(i)::value>::kX>()); });
  return {x, p.y * derivative, p.z * d * F::template constant<Curve::kScale>()};
}

}  // namespace lux::math
