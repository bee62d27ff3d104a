#pragma once

#include "backends/cell_sums.hpp"
#include "backends/cpu/wide_field.hpp"

namespace lux::cpu::LUX_LEVEL::cell {

using namespace lux::cell;

inline constexpr size_t kWidth = kLanes<WideLimb>;

using Fp = WideField<Curve::Base>;
using Law = math::GroupLaw<Curve, Fp>;
using Point = math::Jacobian<math::StoredField<Curve, uint64_t>>;

// Move a point between each lane and its address.
math::Jacobian<Fp> load_points(const std::array<const Point*, kWidth>& from);
void store_points(const std::array<Point*, kWidth>& to, const math::Jacobian<Fp>& points);

void sum_rows(LuxQueue*, const LuxRowSums* task);
void sum_points(LuxQueue*, const LuxPointSums* task);
void fill_table(LuxQueue*, const void* points, size_t count, void* table);
void sum_table(LuxQueue*, const LuxTableSums* task);

// sum_table() gives a thread this many sums at a time.
inline constexpr size_t kSumsTogether = 8;

}  // namespace lux::cpu::LUX_LEVEL::cell
