// Scalar multiples, for public scalars: tables are indexed by their digits.
#pragma once

#include "math/curve/digits.hpp"
#include "math/curve/point.hpp"

namespace lux::math {

// k p, for a p in the group of prime order.
template <class Curve, class F>
LUX_INLINE Jacobian<F> multiply_var(const Affine<F>& p, SplitDigits<Curve, typename F::Limb> k) {
  using Loop = Flow<typename F::Limb>;
  using Half = decltype(k.plain);

  // The sum is taken on the curve where the table is affine, and brought back by the table's z.
  typename Loop::template Array<Affine<F>, Half::kTableSize> table;
  const F table_z = odd_multiples<Half::kTableSize>(p, table);
  const auto next_term = [&](Half& half) LUX_INLINE_LAMBDA {
    const auto digit = half.next();
    return negated_if(digit.negative, Affine<F>(look_up(table, digit.index)));
  };

  // Terms alternate between the halves, with one addition in the code: it is the largest part of the loop.
  Jacobian<F> sum = to_jacobian(next_term(k.plain));
  Loop::repeat(2 * Half::kCount - 1, [&](const auto& i) LUX_INLINE_LAMBDA {
    Affine<F> term;
    Loop::alternate(
        i,
        [&]() LUX_INLINE_LAMBDA {
          term = next_term(k.turned);
          term.x = term.x * F::template constant<Curve::kBeta>();
        },
        [&]() LUX_INLINE_LAMBDA {
          Loop::repeat(Half::kWidth, [&](const auto&) LUX_INLINE_LAMBDA { sum = twice(sum); });
          term = next_term(k.plain);
        });
    add_var(sum, term);
  });
  sum.z = sum.z * table_z;
  return sum;
}

// sum += k g, with no doubling. entry(i, index) is (2 index + 1) g times the weight of the i-th digit from
// the top.
template <class F, class Digits, class Entry>
LUX_INLINE void add_from_table_var(Jacobian<F>& sum, Digits k, const Entry& entry) {
  Flow<typename F::Limb>::repeat(Digits::kCount, [&](const auto& i) LUX_INLINE_LAMBDA {
    const auto digit = k.next();
    add_var(sum, negated_if(digit.negative, entry(i, digit.index)));
  });
}

// Fills the rows that add_from_table_var() reads, for the curve's generator: Digits::kCount of
// Digits::kTableSize points.
template <class Curve, class Digits, class F>
void fill_generator_table(std::array<Affine<F>, Digits::kTableSize>* rows,
                          std::array<F, Digits::kTableSize>& scratch) {
  Affine<F> base{F::template constant<Curve::kGeneratorX>(), F::template constant<Curve::kGeneratorY>()};
  for (uint32_t i = Digits::kCount; i-- > 0;) {
    const F z_inverse = inverse_var(odd_multiples<Digits::kTableSize>(base, rows[i], scratch));
    const Affine<F> scale = rescaled(F::template constant<kOne>(), F::template constant<kOne>(), z_inverse);
    for (Affine<F>& entry : rows[i]) entry = {entry.x * scale.x, entry.y * scale.y};
    Jacobian<F> next = to_jacobian(rows[i].back());
    add_var(next, base);
    base = rescaled(next.x, next.y, inverse_var(next.z));
  }
}

}  // namespace lux::math
