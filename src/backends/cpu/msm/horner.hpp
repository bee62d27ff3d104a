// The serial end of a sum.
#pragma once

#include <span>
#include <vector>

#include "backends/cpu/msm/buckets.hpp"
#include "backends/cpu/msm/terms.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

// 2^shift times the point, which may be infinity.
template <class Curve>
struct Shifted {
  Point<Curve> point;
  uint32_t shift;
};

// The shifts do not fall.
template <class Curve>
LUX_OUTLINE Point<Curve> horner_sum(std::span<const Shifted<Curve>> parts) {
  if (parts.size() == 1 && parts[0].shift == 0) return parts[0].point;
  math::Jacobian<math::StoredField<Curve, uint64_t>> sum{};
  for (size_t i = parts.size(); i-- > 0;) {
    if (is_infinity(parts[i].point) == 0) math::add_var<Curve>(sum, parts[i].point);
    if (is_zero(sum.z) != 0) continue;
    for (uint32_t shift = i == 0 ? 0 : parts[i - 1].shift; shift < parts[i].shift; ++shift)
      sum = math::twice<Curve>(sum);
  }
  return rescaled(sum.x, sum.y, inverse_var(sum.z));
}

struct ShiftedBucket {
  uint32_t bucket, shift;
};

// The same for settled buckets.
template <class Curve>
Point<Curve> horner_sum(const Buckets<Curve>& buckets, std::vector<ShiftedBucket> chosen) {
  std::erase_if(chosen, [&](ShiftedBucket part) { return !buckets.is_full(part.bucket); });
  std::vector<Shifted<Curve>> parts(chosen.size());
  for (size_t first = 0; first < parts.size(); first += kWidth) {
    const size_t count = std::min(kWidth, parts.size() - first);
    std::array<Item<Curve>, kWidth> items{};
    for (size_t i = 0; i < count; ++i) items[i] = buckets[chosen[first + i].bucket];
    WidePoint<Curve> wide;
    load_items(wide, items.data());
    std::array<Point<Curve>, kWidth> points;
    store_points<Curve>(points.data(), wide, kWidth);
    for (size_t i = 0; i < count; ++i) parts[first + i] = {points[i], chosen[first + i].shift};
  }
  return horner_sum<Curve>(parts);
}

}  // namespace lux::cpu::LUX_LEVEL::msm
