// The bytes of a LuxMapTask, and its work, for all backends.
#pragma once

#include <lux/gpu/plugin/hash_to_curve.h>

#include <cstring>

#include "backends/big_endian.hpp"
#include "math/hash_to_curve/map.hpp"

namespace lux {

// Integer `index` of an array.
template <class Limb>
LUX_INLINE math::Integer512<Limb> read_map_integer(const void* integers, size_t index) {
  return read_big_endian<Limb, LUX_MAP_INTEGER_BYTES / sizeof(Limb)>(static_cast<const uint8_t*>(integers) +
                                                                     index * LUX_MAP_INTEGER_BYTES);
}

// For a strict task: replaces the item's point by a bad one, unless all its integers are below the prime.
template <class Curve, class Limb>
LUX_FORMULA void spoil_unless_canonical(const LuxMapTask& task, size_t item) {
  using Point = math::Jacobian<math::StoredField<Curve, Limb>>;
  const auto prime = math::limbs_of<Limb, LUX_MAP_INTEGER_BYTES / sizeof(Limb), Curve::Base::kModulus>();
  const size_t integers = task.elements * Curve::kDegree;
  for (size_t i = item * integers; i < (item + 1) * integers; ++i) {
    if (math::is_below(read_map_integer<Limb>(task.integers.data, i), prime) != 0) continue;
    memset(static_cast<Point*>(task.points.data) + item, 0xFF, sizeof(Point));
  }
}

// Rough costs in products of Fp: of the first stage for one element, and of the others for one item.
struct MapProducts {
  double element, item;

  explicit MapProducts(LuxGroup group)
      : element(group == LUX_GROUP_BLS12_381_G2 ? 900 : 430),
        item(group == LUX_GROUP_BLS12_381_G2 ? 2900 : 620) {}
};

}  // namespace lux
