// Pippenger's method for some neighbouring windows: a bucket for each window and size of digit.
#pragma once

#include <algorithm>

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

  // The row's digits start at bit `offset`.
  void add_row(const Terms<Curve>& terms, uint32_t index, uint32_t offset) {
    const PointArray<Curve> row = terms.points.from(index * terms.row_length);
    std::span<const Window> windows = windows_;
    while (!windows.empty() && offset + windows.back().start >= terms.bits)
      windows = windows.first(windows.size() - 1);
    std::array<const Digits*, kBlock> scalars;
    std::array<const uint8_t*, kBlock> addresses;
    for (size_t i = 0; i < terms.count && !windows.empty();) {
      uint32_t count = 0;
      for (; i < terms.count && count < kBlock; ++i) {
        if (!terms.scalars[i].reaches(offset + windows[0].start) || row.is_infinity(i)) continue;
        scalars[count] = &terms.scalars[i];
        addresses[count++] = row[i];
      }
      stage(addresses, count, row.from(i), terms.count - i);
      Entry* end = entries_.data();
      for (const Window& window : windows) end = list(end, {scalars.data(), count}, offset, window);
      buckets_.add({entries_.data(), end}, staged_.data());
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

  struct Window {
    uint32_t start, width, first_bucket;
  };

  static std::vector<Window> placed(const Windows& windows, uint32_t first, uint32_t last) {
    std::vector<Window> result;
    for (uint32_t i = first, bucket = 0; i < last; bucket += 1U << (windows.width(i++) - 1)) {
      result.push_back({windows.start(i), windows.width(i), bucket});
    }
    return result;
  }

  // Appends an entry for each digit that is not 0, and gives their end.
  static LUX_OUTLINE Entry* list(Entry* end, std::span<const Digits* const> scalars, uint32_t offset,
                                 Window window) {
    for (uint32_t i = 0; i < scalars.size(); ++i) {
      const SignedDigit digit = scalars[i]->at(offset + window.start, window.width);
      *end = {window.first_bucket - 1 + digit.magnitude, i + kBlock * uint32_t{digit.negative}};
      end += digit.magnitude != 0;
    }
    return end;
  }

  // Meanwhile it fetches as many of the `left` points that come `next`.
  void stage(std::array<const uint8_t*, kBlock>& addresses, size_t count, PointArray<Curve> next,
             size_t left) {
    for (size_t i = count; i % kWidth != 0; ++i) addresses[i] = addresses[0];
    for (size_t i = 0; i < count; i += kWidth) {
      for (size_t k = i; k < std::min(i + kWidth, left); ++k) prefetch<sizeof(Point<Curve>)>(next[k]);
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
