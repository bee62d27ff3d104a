// What the backends share of the cell family's sums of points.
#pragma once

#include <lux/gpu/plugin/cell.h>

#include "backends/point_layout.hpp"
#include "math/curve/bls12_381.hpp"
#include "math/curve/halves.hpp"

namespace lux::cell {

using Curve = math::Bls12381G1;

template <class Limb>
using Halves = math::Halves<Curve, Limb>;

// One item's sum of a LuxPointSums.
struct PointSum {
  size_t sum, item;
  uint32_t first_term, terms;

  static LUX_INLINE PointSum at(const LuxPointSums& task, size_t index) {
    const size_t sum = index / task.batch;
    return {sum, index % task.batch, task.offsets[sum], task.offsets[sum + 1] - task.offsets[sum]};
  }

  LUX_INLINE size_t source(const LuxPointSums& task, uint32_t term) const {
    return term / 8 * task.batch + item;
  }
  LUX_INLINE size_t target(const LuxPointSums& task) const {
    return task.by_item ? item * task.count + sum : sum * task.batch + item;
  }

  template <class Limb>
  LUX_FORMULA Halves<Limb> factor(const LuxPointSums& task) const {
    const auto k = load_aligned<ScalarLimbs<Limb>>(static_cast<const ScalarLimbs<Limb>*>(task.factors) + sum);
    return task.short_factors ? Halves<Limb>::template of<LUX_SHORT_HALF_BITS>(k) : Halves<Limb>::of(k);
  }
};

LUX_INLINE uint32_t factor_bits(const LuxPointSums& task) {
  return task.short_factors ? LUX_SHORT_HALF_BITS : Halves<uint32_t>::kBits;
}

// What a term of a LuxPointSums makes of its point.
template <class F>
LUX_FORMULA math::Jacobian<F> times_unit(math::Jacobian<F> p, const typename F::Limb& term) {
  using namespace math;
  using Limb = typename F::Limb;
  const Limb once = low_bit_mask(shr<1>(term)), turns = once | low_bit_mask(shr<2>(term));
  Flow<Limb>::rarely(turns, [&]() LUX_INLINE_LAMBDA {
    const F turned = p.x * F::template constant<Curve::kBeta>();
    p.x = select(turns, select(once, turned, F(-(turned + p.x))), p.x);
  });
  p.y = select(low_bit_mask(term), F(-p.y), p.y);
  return p;
}

// A table holds 1, 3, ..., 255 times each point, as LUX_POINTS_XY. Each byte of a scalar's halves names one
// of those or its negative. So each of a sum's kWindows has kWindowTerms terms: first the turned halves',
// whose total is then turned, and then the plain ones'.
inline constexpr uint32_t kBases = LUX_ETH_CELL_ELEMENTS, kWindowTerms = 2 * kBases;
inline constexpr uint32_t kWindowBits = 8, kWindows = 16, kMultiples = 1 << (kWindowBits - 1);
inline constexpr size_t kEntryBytes = sizeof(StoredPoint<Curve, uint64_t>);
static_assert(LUX_TABLE_POINT_BYTES == kMultiples * kEntryBytes);

// One sum's digits, by term and window.
struct alignas(16) WindowDigits {
  uint8_t bytes[kWindowTerms][kWindows];

  template <class Limb>
  LUX_FORMULA void set(uint32_t base, const ScalarLimbs<Limb>& scalar) {
    const auto k = Halves<Limb>::of(scalar);
    store_aligned(bytes[base], math::part<kWindows / sizeof(Limb), 1>(k.turned.windows));
    store_aligned(bytes[kBases + base], math::part<kWindows / sizeof(Limb), 1>(k.plain.windows));
  }

  template <class Limb>
  static LUX_INLINE math::OddDigit<Limb> digit(const Limb& byte) {
    using namespace math;
    return OddDigits<Limb, kWindowBits, 1>{{shl<kLimbBits<Limb> - kWindowBits>(byte)}}.next();
  }
};

// The part of the table that a term of this sum reads.
LUX_INLINE const uint8_t* multiples_of(const LuxTableSums& task, size_t sum, uint32_t term) {
  return static_cast<const uint8_t*>(task.table) +
         (sum / task.batch * kBases + term % kBases) * LUX_TABLE_POINT_BYTES;
}

// The whole sum, from window(i) for each window.
template <class Law, class F, class Window>
LUX_FORMULA math::Jacobian<F> weighed_windows(const Window& window) {
  math::Jacobian<F> sum = window(kWindows - 1);
  math::Flow<uint32_t>::repeat(kWindows - 1, [&](uint32_t i) LUX_INLINE_LAMBDA {
    sum = Law::sum_var(Law::doubled(sum, kWindowBits), window(kWindows - 2 - i));
  });
  return sum;
}

}  // namespace lux::cell
