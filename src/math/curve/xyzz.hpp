// Points in the coordinates that make a sum cheapest without an inversion. Every function is right in all
// cases.
#pragma once

#include "math/curve/curve.hpp"

namespace lux::math {

// (x / zz, y / zzz), with zz^3 = zzz^2; infinity if zz is 0, as in zeroed memory.
template <class F>
struct Xyzz {
  F x, y, zz, zzz;
};

template <class F>
LUX_FORMULA Xyzz<F> select(const typename F::Limb& mask, const Xyzz<F>& if_set, const Xyzz<F>& if_clear) {
  return {select(mask, if_set.x, if_clear.x), select(mask, if_set.y, if_clear.y),
          select(mask, if_set.zz, if_clear.zz), select(mask, if_set.zzz, if_clear.zzz)};
}

// `p` may be infinity.
template <class F>
LUX_FORMULA Xyzz<F> to_xyzz(const Affine<F>& p) {
  const F z = select(is_infinity(p), F::template constant<kZero>(), F::template constant<kOne>());
  return {p.x, p.y, z, z};
}

// Its z is zzz.
template <class F>
LUX_FORMULA Jacobian<F> to_jacobian(const Xyzz<F>& p) {
  return {p.x * square(p.zz), p.y * square(p.zzz), p.zzz};
}

// With `inverse` = 1 / p.zzz. For infinity that is 0, and gives (0, 0).
template <class F>
LUX_FORMULA Affine<F> to_affine(const Xyzz<F>& p, const F& inverse) {
  return {p.x * square(p.zz * inverse), p.y * inverse};
}

template <class F>
LUX_FORMULA Affine<F> to_affine_var(const Xyzz<F>& p) {
  return to_affine(p, inverse_var(p.zzz));
}

// 6 products and 3 squares. As for a Jacobian point, z is half the usual one.
template <class Curve, class F>
LUX_FORMULA Xyzz<F> twice(const Xyzz<F>& p) {
  const F xx = square(p.x), yy = square(p.y), yyy = yy * p.y, xyy = p.x * yy;
  F slope = xx + half(xx);
  if constexpr (kHasA<Curve>) slope = slope + half(F::template constant<Curve::kA>() * square(p.zz));
  const F x = square(slope) - xyy - xyy;
  return {x, sum_of_products(slope, F(xyy - x), F(-p.y), yyy), yy * p.zz, yyy * p.zzz};
}

// `p` = special() where `mask` is set, else usual(). With one lane only one of them runs.
template <class Limb, class Point, class Special, class Usual>
LUX_INLINE void assign_either(Point& p, const Limb& mask, const Special& special, const Usual& usual) {
  if constexpr (std::integral<Limb>) {
    p = __builtin_expect(mask != 0, 0) ? special() : usual();
  } else {
    Point result = usual();
    Flow<Limb>::rarely(mask, [&]() LUX_INLINE_LAMBDA { result = select(mask, special(), result); });
    p = result;
  }
}

// For the Fields that have no faster form of it.
template <class F>
LUX_FORMULA std::array<F, 3> times_each(const F& f, const F& a, const F& b, const F& c) {
  return {f * a, f * b, f * c};
}

// The sum of `p` and the point that is `run` and `rise` from it, at the same zz and zzz. For opposite points
// the chord gives infinity by itself; for equal ones the tangent takes its place.
template <class Curve, class F>
LUX_FORMULA Xyzz<F> sum_along(const Xyzz<F>& p, F run, F rise) {
  using Limb = typename F::Limb;
  Limb tangent = is_zero(run);
  Flow<Limb>::rarely(tangent, [&]() LUX_INLINE_LAMBDA {
    tangent = tangent & is_zero(rise);
    const F xx = square(p.x);
    F slope = xx + xx + xx;
    if constexpr (kHasA<Curve>) slope = slope + F::template constant<Curve::kA>() * square(p.zz);
    run = select(tangent, F(p.y + p.y), run);
    rise = select(tangent, slope, rise);
  });
  const auto [run3, zz, v] = times_each(F(square(run)), run, p.zz, p.x);
  const F zzz = p.zzz * run3;
  const F x = square(rise) - select(tangent, F::template constant<kZero>(), run3) - v - v;
  return {x, sum_of_products(rise, F(v - x), F(-p.y), run3), zz, zzz};
}

// p + q where neither is infinity, with 8 products and 2 squares.
template <class Curve, class F>
LUX_FORMULA Xyzz<F> finite_sum_var(const Xyzz<F>& p, const Affine<F>& q) {
  const F run = q.x * p.zz - p.x;
  return sum_along<Curve>(p, run, F(q.y * p.zzz - p.y));
}

// The same with 12 products and 2 squares.
template <class Curve, class F>
LUX_FORMULA Xyzz<F> finite_sum_var(const Xyzz<F>& p, const Xyzz<F>& q) {
  const F x = p.x * q.zz, run = q.x * p.zz - x, zz = p.zz * q.zz;
  const F y = p.y * q.zzz, rise = q.y * p.zzz - y;
  return sum_along<Curve>(Xyzz<F>{x, y, zz, p.zzz * q.zzz}, run, rise);
}

// p += q, where `q` is not infinity.
template <class Curve, class F>
LUX_FORMULA void add_var(Xyzz<F>& p, const Affine<F>& q) {
  assign_either(
      p, is_zero(p.zz), [&]() LUX_INLINE_LAMBDA { return to_xyzz(q); },
      [&]() LUX_INLINE_LAMBDA { return finite_sum_var<Curve>(p, q); });
}

template <class Curve, class F>
LUX_FORMULA void add_var(Xyzz<F>& p, const Xyzz<F>& q) {
  assign_either(
      p, is_zero(p.zz) | is_zero(q.zz), [&]() LUX_INLINE_LAMBDA { return select(is_zero(p.zz), q, p); },
      [&]() LUX_INLINE_LAMBDA { return finite_sum_var<Curve>(p, q); });
}

}  // namespace lux::math
