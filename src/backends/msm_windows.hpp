// The choice of windows and rows for an MSM on a GPU.
#pragma once

#include <cmath>

#include "backends/msm_digits.hpp"
#include "common/host.hpp"

namespace lux::gpu_msm {

struct CurveFacts {
  size_t point_bytes, result_bytes;  // an Xyzz has twice a point's
  uint32_t digit_bits[2];            // by in_subgroup
  double addition_cost;              // of a point to a bucket, in wide multiply-adds
  size_t bucket_bytes;               // with all that a backend keeps for each

  // An addition has eight products and two squares, with nine reductions.
  template <class Curve>
  static constexpr CurveFacts of(size_t beside_bucket) {
    constexpr double kLimbs = math::MontgomeryField<typename Curve::Base, uint32_t>::kLimbs;
    constexpr size_t kPointBytes = sizeof(StoredPoint<Curve, uint32_t>);
    return {kPointBytes,
            kResultBytes<Curve>,
            {lux::digit_bits<Curve>(false), lux::digit_bits<Curve>(true)},
            18.5 * kLimbs * kLimbs * (Curve::kDegree == 2 ? 3 : 1),
            2 * kPointBytes + beside_bucket};
  }

  constexpr uint32_t row_bits(bool in_subgroup, uint32_t rows) const {
    return Windows::bits_of_row(digit_bits[in_subgroup ? 1 : 0], rows);
  }
};

// Of one sum.
inline size_t bucket_bytes(const CurveFacts& curve, const Windows& windows) {
  return curve.bucket_bytes * windows.count << (windows.widest() - 1);
}

// In wide multiply-adds. The first point of a bucket is free.
inline double work(const CurveFacts& curve, const Windows& windows, size_t count) {
  constexpr double kSortPass = 70, kFoldedBucket = 3.1;
  const double per_window = static_cast<double>(count) * windows.rows;
  double additions = 0;
  for (uint32_t window = 0; window < windows.count; ++window) {
    const double buckets = std::exp2(windows.width(window) - 1);
    additions += per_window + kFoldedBucket * buckets + buckets * std::expm1(-per_window / buckets);
  }
  return additions * curve.addition_cost +
         per_window * windows.count * kSortPass * static_cast<double>(divide_up(windows.widest(), 8));
}

// The fastest whose buckets fit `memory`, or else the narrowest.
inline Windows best_windows(const CurveFacts& curve, size_t count, uint32_t rows, bool in_subgroup,
                            size_t memory) {
  constexpr uint32_t kNarrowest = 5, kWidest = 24;
  const uint32_t row_bits = curve.row_bits(in_subgroup, rows);
  const auto of_width = [&](uint32_t width) {
    return Windows{rows, row_bits, (row_bits + width - 1) / width};
  };
  Windows best = of_width(kNarrowest);
  for (uint32_t width = kNarrowest + 1; width <= kWidest; ++width) {
    const Windows windows = of_width(width);
    if (bucket_bytes(curve, windows) <= memory && work(curve, windows, count) < work(curve, best, count))
      best = windows;
  }
  return best;
}

// The rows of a table, at most `most`, past which more would hardly help buckets of `memory` bytes.
inline uint32_t useful_rows(const CurveFacts& curve, size_t count, bool in_subgroup, size_t most,
                            size_t memory) {
  // The doublings at the end are serial. The host takes as long for one as a large GPU for this many
  // additions.
  constexpr double kDoubling = 4000, kLeastGain = 0.99;
  constexpr size_t kMostRows = 32;
  const auto time = [&](uint32_t rows) {
    const Windows windows = best_windows(curve, count, rows, in_subgroup, memory);
    return work(curve, windows, count) + kDoubling * windows.row_bits * curve.addition_cost;
  };
  uint32_t best = 1;
  for (uint32_t rows = 2; rows <= std::min(most, kMostRows); ++rows) {
    if (time(rows) < kLeastGain * time(best)) best = rows;
  }
  return best;
}

}  // namespace lux::gpu_msm
