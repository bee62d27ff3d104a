// Points of a curve y^2 = x^3 + b, over any Field. No formula uses b, so they also hold on the isomorphic
// curves that points with a shared Z lie on. A function that takes a Curve also holds for one with a term a
// x, but then only on that curve itself.
#pragma once

#include "math/field/limbs.hpp"

namespace lux::math {

template <class Curve>
inline constexpr bool kHasA = requires { Curve::kA; };

// Never infinity, unless a function says so.
template <class F>
struct Affine {
  F x, y;
};

// (x / z^2, y / z^3); infinity if z is 0.
template <class F>
struct Jacobian {
  F x, y, z;
};

template <class F>
LUX_INLINE Affine<F> select(const typename F::Limb& mask, const Affine<F>& if_set,
                            const Affine<F>& if_clear) {
  return {select(mask, if_set.x, if_clear.x), select(mask, if_set.y, if_clear.y)};
}

template <class F>
LUX_INLINE Jacobian<F> select(const typename F::Limb& mask, const Jacobian<F>& if_set,
                              const Jacobian<F>& if_clear) {
  return {select(mask, if_set.x, if_clear.x), select(mask, if_set.y, if_clear.y),
          select(mask, if_set.z, if_clear.z)};
}

template <class F>
LUX_INLINE Affine<F> negated_if(const typename F::Limb& mask, const Affine<F>& p) {
  return {p.x, select(mask, F(-p.y), p.y)};
}

template <class F>
LUX_INLINE Jacobian<F> to_jacobian(const Affine<F>& p) {
  return {p.x, p.y, F::template constant<kOne>()};
}

// (x s^2, y s^3): the coordinates for a z that is s times as large. With s = 1 / z they are affine.
template <class F>
LUX_INLINE Affine<F> rescaled(const F& x, const F& y, const F& s) {
  const F s2 = square(s);
  return {x * s2, y * (s2 * s)};
}

// 3 products and 4 squares. The result's z is y z, half the usual one, which saves the small multiples.
template <class Curve = void, class F>
LUX_INLINE Jacobian<F> twice(const Jacobian<F>& p) {
  const F xx = square(p.x), yy = square(p.y), z = p.y * p.z;
  F slope = xx + half(xx);
  if constexpr (kHasA<Curve>) slope = slope + half(F::template constant<Curve::kA>() * square(square(p.z)));
  const F xyy = p.x * yy, yyyy = square(yy);
  const F x = square(slope) - xyy - xyy;
  return {x, slope * (xyy - x) - yyyy, z};
}

// p + q in every case, with 8 products and 3 squares. It takes longer if p is infinity, q or -q.
template <class Curve = void, class F>
LUX_INLINE void add_var(Jacobian<F>& p, const Affine<F>& q) {
  using Limb = typename F::Limb;
  const Limb was_infinity = is_zero(p.z);
  const Affine<F> level = rescaled(q.x, q.y, p.z);
  const F run = level.x - p.x, rise = level.y - p.y;
  const F run2 = square(run);
  p.z = p.z * run;
  const F run3 = run2 * run, v = p.x * run2, y_run3 = p.y * run3;
  p.x = square(rise) - run3 - v - v;
  p.y = rise * (v - p.x) - y_run3;

  // With no run, z is 0 and x is rise^2: right for -q, and all zero for q.
  const Limb special = is_zero(p.z);
  Flow<Limb>::rarely(special, [&]() LUX_INLINE_LAMBDA {
    const Jacobian<F> alone = to_jacobian(q);
    p = select(was_infinity, alone, select(special & is_zero(p.x), twice<Curve>(alone), p));
  });
}

// Meloni's addition of points that share a z and differ in x: `sum` += `step`. Both then share a z that is
// larger by the returned factor. 4 products and 2 squares.
template <class F>
LUX_INLINE F add_sharing_z(Affine<F>& sum, Affine<F>& step) {
  const F run = sum.x - step.x, rise = sum.y - step.y;
  const F run2 = square(run), other_x = sum.x * run2;
  step.x = step.x * run2;
  step.y = step.y * (other_x - step.x);
  sum.x = square(rise) - step.x - other_x;
  sum.y = rise * (step.x - sum.x) - step.y;
  return run;
}

// Fills `table` with p, 3p, 5p, ..., all with one z, and returns that z. It is 0, and the table useless, if
// the order of p is 2, or odd and below 2 Count. `growth` is scratch for Count - 1 elements.
template <uint32_t Count, class F, class Table, class Scratch>
LUX_INLINE F odd_multiples(const Affine<F>& p, Table& table, Scratch& growth) {
  using Loop = Flow<typename F::Limb>;
  const Jacobian<F> doubled = twice(to_jacobian(p));
  Affine<F> step{doubled.x, doubled.y}, sum = rescaled(p.x, p.y, doubled.z);
  Loop::repeat(Count - 1, [&](const auto& i) LUX_INLINE_LAMBDA {
    put(table, i, sum);
    put(growth, i, add_sharing_z(sum, step));
  });
  put(table, Count - 1, sum);

  F scale = F::template constant<kOne>();
  Loop::repeat(Count - 1, [&](const auto& trip) LUX_INLINE_LAMBDA {
    const auto i = Count - 2 - trip;
    scale = scale * look_up(growth, i);
    const Affine<F> entry = look_up(table, i);
    put(table, i, rescaled(entry.x, entry.y, scale));
  });
  return scale * doubled.z;
}

// The same for a table so small that its scratch suits the stack.
template <uint32_t Count, class F, class Table>
LUX_INLINE F odd_multiples(const Affine<F>& p, Table& table) {
  typename Flow<typename F::Limb>::template Array<F, Count - 1> growth;
  return odd_multiples<Count>(p, table, growth);
}

}  // namespace lux::math
