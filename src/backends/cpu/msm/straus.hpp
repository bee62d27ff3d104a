// Straus's method, for a few terms: a table of each point's small multiples, and one bucket for each window.
#pragma once

#include "backends/cpu/msm/horner.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

// `windows` has one row.
template <class Curve>
Point<Curve> straus_sum(const Terms<Curve>& terms, const Windows& windows) {
  // The first buckets are the table.
  const auto count = static_cast<uint32_t>(terms.count);
  const uint32_t most = 1U << (windows.widest() - 1), table_size = most * count;
  const auto multiple = [&](uint32_t factor, uint32_t term) { return (factor - 1) * count + term; };
  Buckets<Curve> buckets(table_size + windows.count);
  const auto add_bucket = [&](uint32_t to, uint32_t from) {
    if (buckets.is_full(from)) buckets.add(to, buckets[from]);
  };

  for (uint32_t first = 0; first < count; first += kWidth) {
    const auto addresses = math::make_array<kWidth>(
        [&](size_t lane) { return terms.points[std::min<size_t>(first + lane, count - 1)]; });
    std::array<Item<Curve>, kWidth> items;
    store_items(items.data(), load_points<Curve>(addresses.data()));
    for (uint32_t term = first; term < std::min<size_t>(first + kWidth, count); ++term) {
      if (!terms.points.is_infinity(term)) buckets.add(multiple(1, term), items[term - first]);
    }
  }
  for (uint32_t known = 1; known < most; known *= 2) {
    for (uint32_t factor = 1; factor <= known; ++factor) {
      for (uint32_t term = 0; term < count; ++term) {
        add_bucket(multiple(known + factor, term), multiple(known, term));
        add_bucket(multiple(known + factor, term), multiple(factor, term));
      }
    }
    buckets.settle();
  }

  const Scratch<Item<Curve>> opposites(round_up(table_size, kWidth));
  for (uint32_t first = 0; first < table_size; first += kWidth) {
    WidePoint<Curve> points;
    load_items(points, &buckets[first]);
    points.y = -points.y;
    store_items(&opposites[first], points);
  }

  std::vector<ShiftedBucket> sums;
  for (uint32_t window = 0; window < windows.count; ++window) {
    const uint32_t start = windows.start(window), width = windows.width(window), bucket = table_size + window;
    sums.push_back({bucket, start});
    for (uint32_t term = 0; term < count; ++term) {
      const SignedDigit digit = terms.scalars[term].at(start, width);
      const uint32_t entry = multiple(digit.magnitude, term);
      if (digit.magnitude == 0 || !buckets.is_full(entry)) continue;
      buckets.add(bucket, digit.negative ? opposites[entry] : buckets[entry]);
    }
  }
  buckets.settle();
  return horner_sum(buckets, std::move(sums));
}

}  // namespace lux::cpu::LUX_LEVEL::msm
