// The terms of a LuxBlsTask, for all backends.
#pragma once

#include <lux/gpu/plugin/bls.h>

#include "backends/point_layout.hpp"
#include "math/curve/bls12_381.hpp"

namespace lux {

// body(Curve{}).
template <class Body>
void with_bls_curve(LuxGroup group, const Body& body) {
  group == LUX_GROUP_BLS12_381_G1 ? body(math::Bls12381G1{}) : body(math::Bls12381G2{});
}

template <class Curve>
inline constexpr size_t kTermBytes = sizeof(StoredPoint<Curve, uint64_t>);

// NULL if the term lies past the points.
template <class Curve>
LUX_INLINE const uint8_t* term_address(const LuxBlsTask& task, size_t term) {
  const size_t offset = (task.indices != nullptr ? task.indices[term] : term) * kTermBytes<Curve>;
  return offset < task.points.size ? static_cast<const uint8_t*>(task.points.data) + offset : nullptr;
}

// NULL if the term is bad. No coordinate below the prime has a top byte of 0xFF.
template <class Curve>
LUX_INLINE const uint8_t* good_term(const LuxBlsTask& task, size_t term) {
  const uint8_t* bytes = term_address<Curve>(task, term);
  return bytes != nullptr && bytes[kTermBytes<Curve> - 1] != 0xFF ? bytes : nullptr;
}

// The work of one result, in products mod the base prime.
inline double products_each(const LuxBlsTask& task) {
  constexpr double kWeight = 480, kAddition = 13, kQuadratic = 2.7;
  const double additions = static_cast<double>(task.terms) / static_cast<double>(task.count);
  const double in_g1 = task.step == LUX_BLS_STEP_WEIGH ? kWeight
                       : task.step == LUX_BLS_STEP_SUM ? kAddition * (additions + 1)
                                                       : 1;
  return task.group == LUX_GROUP_BLS12_381_G1 ? in_g1 : kQuadratic * in_g1;
}

}  // namespace lux
