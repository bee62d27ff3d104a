// What one thread of a GPU does in the cell family's sums.
#pragma once

#include "backends/cell_sums.hpp"
#include "math/curve/xyzz.hpp"

namespace lux::cell {

using Fr = math::MontgomeryField<Curve::Scalar, uint32_t>;
using Fp = math::StoredField<Curve, uint32_t>;
using Multiple = math::Affine<Fp>;
using Point = math::Jacobian<Fp>;
using Sum = math::Xyzz<Fp>;

// Element `index` of the output, if there is one.
LUX_INLINE void sum_row_element(const LuxRowSums& task, size_t index) {
  constexpr size_t kRow = LUX_ETH_CELL_ELEMENTS;
  const size_t row = index / kRow, element = index % kRow;
  if (row >= task.count) return;
  Fr sum{};
  for (uint32_t i = task.offsets[row]; i < task.offsets[row + 1]; ++i) {
    const LuxRowTerm term = task.terms[i];
    Fr value = load_aligned<Fr>(static_cast<const Fr*>(task.rows) + term.row * kRow + element);
    if (term.factor != LUX_NO_FACTOR) {
      const size_t factor = task.by_element ? term.factor * kRow + element : term.factor;
      value = value * load_aligned<Fr>(static_cast<const Fr*>(task.factors) + factor);
    }
    sum = sum + value;
  }
  store_aligned(static_cast<Fr*>(task.out) + index, sum);
}

// Its terms are filled up to `terms` with infinity.
template <class Law>
LUX_INLINE Point point_total(const LuxPointSums& task, const PointSum& sum, uint32_t terms) {
  Point total{};
  LUX_NO_UNROLL
  for (uint32_t i = 0; i < terms; ++i) {
    Point point{};
    if (i < sum.terms) {
      const uint32_t term = task.terms[sum.first_term + i];
      point = times_unit(load_aligned<Point>(static_cast<const Point*>(task.points) + sum.source(task, term)),
                         term);
    }
    total = i == 0 ? point : Law::sum_var(total, point);
  }
  if (task.factors != nullptr) {
    total = math::times_halves_var<Law>(total, sum.factor<uint32_t>(task), factor_bits(task));
  }
  return total;
}

// Of one window of a sum, the terms from `way` on in steps of `ways`, which divides kBases.
LUX_INLINE Sum window_share(const LuxTableSums& task, size_t sum, const WindowDigits& digits, uint32_t window,
                            uint32_t way, uint32_t ways) {
  const uint8_t* const multiples = multiples_of(task, sum, 0);
  const uint8_t* const bytes = &digits.bytes[0][window];
  Sum total{};
  uint32_t byte = bytes[way * kWindows];
  LUX_NO_UNROLL
  for (uint32_t term = way; term < kWindowTerms; term += ways) {
    const auto digit = WindowDigits::digit(byte);
    Multiple entry =
        load_aligned<Multiple>(multiples + term % kBases * LUX_TABLE_POINT_BYTES + digit.index * kEntryBytes);
    byte = bytes[(term + ways) % kWindowTerms * kWindows];
    if (term == kBases + way) total.x = total.x * Fp::constant<Curve::kBeta>();
    if (digit.negative != 0) entry.y = -entry.y;
    if (is_zero(entry.y) == 0) math::add_var<Curve>(total, entry);
  }
  return total;
}

LUX_INLINE Point point_of(const Sum& sum) { return {sum.x * sum.zz, sum.y * sum.zzz, sum.zz}; }

}  // namespace lux::cell
