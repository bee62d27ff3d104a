// The group law on Jacobian points, right in all cases, as calls that keep the code of their users small.
//
// A Jacobian (x, y, z) is the affine (x, y) of an isomorphic curve, so its multiples need only mixed
// additions, and one product by z at the end. On a curve with a term a x, such a z must be 0 or 1.
#pragma once

#include "math/curve/curve.hpp"

namespace lux::math {

template <class Curve, class F>
struct GroupLaw {
  using Limb = typename F::Limb;
  using Point = Jacobian<F>;

  static LUX_FORMULA Point infinity() {
    const F zero = F::template constant<kZero>();
    return {zero, zero, zero};
  }

  static LUX_FORMULA Point negated(const Point& p) { return {p.x, -p.y, p.z}; }

  // 2^times p.
  static LUX_INLINE Point doubled(const Point& p, typename Flow<Limb>::Index times = 1) {
    return Flow<Limb>::template call<doublings>(p, times);
  }

  static LUX_INLINE Point sum_var(const Point& p, const Affine<F>& q) {
    return Flow<Limb>::template call<mixed_sum>(p, q);
  }

  // With 12 products and 4 squares.
  static LUX_FORMULA Point sum_var(const Point& p, const Point& q) {
    const Affine<F> level = rescaled(p.x, p.y, q.z);
    Point sum = sum_var({level.x, level.y, p.z}, Affine<F>{q.x, q.y});
    sum.z = sum.z * q.z;
    const Limb no_q = is_zero(q.z);
    Flow<Limb>::rarely(no_q, [&]() LUX_INLINE_LAMBDA { sum = select(no_q, p, sum); });
    return sum;
  }

  // sum += q, where `mask` is set.
  static LUX_FORMULA void add_if_var(const Limb& mask, Point& sum, const Affine<F>& q) {
    Flow<Limb>::rarely(mask, [&]() LUX_INLINE_LAMBDA { sum = select(mask, sum_var(sum, q), sum); });
  }

  // `p` times the top `bits` bits of k, taken one by one.
  template <size_t N>
  static LUX_FORMULA Point times_bits_var(const Point& p, Limbs<Limb, N> k, typename Flow<Limb>::Index bits) {
    Point sum = infinity();
    Flow<Limb>::repeat(bits, [&](const auto&) LUX_INLINE_LAMBDA {
      sum = doubled(sum);
      add_if_var(low_bit_mask(shr<kLimbBits<Limb> - 1>(k[N - 1])), sum, {p.x, p.y});
      k = shifted<-1, N>(k);
    });
    sum.z = sum.z * p.z;
    return sum;
  }

 private:
  static LUX_INLINE Point doublings(const Point& p, typename Flow<Limb>::Index times) {
    Point result = p;
    Flow<Limb>::repeat(times, [&](const auto&) LUX_INLINE_LAMBDA { result = twice<Curve>(result); });
    return result;
  }

  static LUX_INLINE Point mixed_sum(const Point& p, const Affine<F>& q) {
    Point sum = p;
    add_var<Curve>(sum, q);
    return sum;
  }
};

// Infinity lies on every curve.
template <class Curve, class F>
LUX_FORMULA typename F::Limb is_on_curve(const Jacobian<F>& p) {
  static_assert(!kHasA<Curve>);
  const F b = square(square(p.z) * p.z) * F::template constant<Curve::kB>();
  return is_zero(p.z) | is_zero(F(square(p.y) - square(p.x) * p.x - b));
}

}  // namespace lux::math
