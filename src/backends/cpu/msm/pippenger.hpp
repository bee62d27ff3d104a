// Pippenger's method for some neighbouring windows: a bucket for each window and size of digit.
#pragma once

#include "backends/cpu/msm/horner.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

template <class Curve>
class Pippenger {
 public:
  // For the windows [first, last) of each row.
  Pippenger(const Windows& windows, uint32_t first, uint32_t last)
      : windows_(placed(windows, first, last)),
        buckets_(windows_.back().first_bucket + (size_t{1} << (windows_.back().width - 1))),
        entries_(kBlock * windows_.size()),
        staged_(2 * kBlock) {}

  // Adds a row, whose digits start at bit `offset`.
  void add(const Terms<Curve>& terms, const PointArray<Curve>& row, uint32_t offset) {
    std::span<const Window> windows = windows_;
    while (!windows.empty() && offset + windows.back().start >= terms.bits)
      windows = windows.first(windows.size() - 1);
    std::array<const uint8_t*, kBlock> addresses;
    for (size_t i = 0; i < terms.count;) {
      uint32_t points = 0;
      size_t entries = 0;
      for (; i < terms.count && points < kBlock; ++i) {
        size_t end = entries;
        for (const Window& window : windows) {
          const SignedDigit digit = terms.scalars[i].at(offset + window.start, window.width);
          entries_[end] = {window.first_bucket + digit.magnitude - 1, points + (digit.negative ? kBlock : 0)};
          end += digit.magnitude != 0;
        }
        if (end == entries || row.is_infinity(i)) continue;
        entries = end;
        addresses[points++] = row[i];
      }
      stage(addresses, points);
      for (size_t e = 0; e < entries; ++e) {
        if (e + kAhead < entries) buckets_.prefetch(entries_[e + kAhead].bucket);
        buckets_.add(entries_[e].bucket, staged_[entries_[e].point]);
      }
    }
  }

  // The sum over the windows, divided by the weight of the first one's lowest bit.
  //
  // The bucket for 2^k + m, with m below 2^k, is added to those for 2^k and for m. After that, from the top
  // down, only the powers of two are left, at two independent additions a bucket.
  Point<Curve> total() {
    buckets_.settle();
    const uint32_t widest = std::ranges::max(windows_, {}, &Window::width).width;
    for (uint32_t power = (1U << widest) / 4; power > 1; power /= 2) {
      for (const Window& window : windows_) {
        if (4 * power > 1U << window.width) continue;
        const uint32_t zero = window.first_bucket - 1;
        for (uint32_t m = 1; m < power; ++m) {
          if (!buckets_.is_full(zero + power + m)) continue;
          buckets_.add(zero + m, buckets_[zero + power + m]);
          buckets_.add(zero + power, buckets_[zero + power + m]);
        }
      }
      buckets_.flush();  // Enough for the buckets that are read next, which took one point each.
    }
    buckets_.settle();
    std::vector<ShiftedBucket> powers;
    for (const Window& window : windows_) {
      for (uint32_t bit = 0; bit < window.width; ++bit) {
        powers.push_back({window.first_bucket + (1U << bit) - 1, window.start - windows_[0].start + bit});
      }
    }
    return horner_sum(buckets_, std::move(powers));
  }

 private:
  static constexpr uint32_t kBlock = 64;  // the points that are brought to the lanes' form together
  static constexpr size_t kAhead = 12;

  struct Window {
    uint32_t start, width, first_bucket;
  };
  struct Entry {
    uint32_t bucket, point;
  };

  static std::vector<Window> placed(const Windows& windows, uint32_t first, uint32_t last) {
    std::vector<Window> result;
    for (uint32_t i = first, bucket = 0; i < last; bucket += 1U << (windows.width(i++) - 1)) {
      result.push_back({windows.start(i), windows.width(i), bucket});
    }
    return result;
  }

  void stage(std::array<const uint8_t*, kBlock>& addresses, size_t count) {
    for (size_t i = count; i % kWidth != 0; ++i) addresses[i] = addresses[0];
    for (size_t i = 0; i < count; i += kWidth) {
      WidePoint<Curve> points = load_points<Curve>(&addresses[i]);
      store_items(&staged_[i], points);
      points.y = -points.y;
      store_items(&staged_[kBlock + i], points);
    }
  }

  std::vector<Window> windows_;
  Buckets<Curve> buckets_;
  Scratch<Entry> entries_;
  Scratch<Item<Curve>> staged_;  // a block's points, and then their opposites
};

}  // namespace lux::cpu::LUX_LEVEL::msm
