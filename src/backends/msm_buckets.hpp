// The buckets of an MSM on a GPU, and the way from them to the result.
//
// A *set* is the buckets of one window of one sum. Its bucket b takes the points whose digit has the
// magnitude b + 1. Every set has room for the widest window.
#pragma once

#include "backends/msm_digits.hpp"
#include "math/curve/fixed_base.hpp"
#include "math/curve/xyzz.hpp"

namespace lux::gpu_msm {

template <class Curve>
using Point = StoredPoint<Curve, uint32_t>;
template <class Curve>
using Sum = math::Xyzz<math::StoredField<Curve, uint32_t>>;

struct Buckets {
  static constexpr uint32_t kNone = UINT32_MAX;

  void* sums;  // Xyzz
  Windows windows;
  uint32_t batch;

  constexpr uint32_t sets() const { return batch * windows.count; }
  constexpr uint32_t bits() const { return windows.widest() - 1; }
  constexpr size_t size() const { return size_t{sets()} << bits(); }
  // What folding leaves of a set: the sum of all buckets, and for each bit that of the buckets that have it.
  constexpr size_t folded_size() const { return size_t{sets()} * (bits() + 1); }

  // A step of folding adds the upper half of the buckets to the lower. The upper half stays behind as a part
  // of its own: the buckets with that bit. Later steps halve every part, until part j is the one bucket 2^j.
  // This is the bucket to which an item of a part adds the one 2^half_bits above it, or kNone.
  constexpr uint32_t fold_target(uint32_t half_bits, uint32_t part, uint32_t item) const {
    const uint32_t set = item >> half_bits, half = 1U << half_bits, start = part == 0 ? 0 : half << part;
    if (set >= sets() || start + half >= 1U << (windows.width(set % windows.count) - 1)) return kNone;
    return (set << bits()) + start + item % half;
  }
  constexpr uint32_t folded_bucket(uint32_t set, uint32_t part) const {
    return (set << bits()) + (1U << part) / 2;
  }
};

// Calls take(row, window, digit) for each digit of the scalar that multiplies `point`. They are all zero if
// that is infinity, as many points of a proving key are.
template <class Curve, class Take>
LUX_INLINE void cut_scalar(const SignedScalar<uint32_t>& k, const Point<Curve>* point, const Windows& windows,
                           const Take& take) {
  // One limb tells most other points from infinity.
  const bool is_void =
      load_aligned<uint32_t, uint32_t>(&point->y) == 0 && is_infinity(load_aligned<Point<Curve>>(point)) != 0;
  auto bits = math::shifted<-1, 9>(math::masked(is_void ? 0 : ~0U, k.magnitude));
  for (uint32_t row = 0; row < windows.rows; ++row) {
    for (uint32_t window = 0; window < windows.count; ++window) {
      const uint32_t width = windows.width(window);
      const SignedDigit digit = booth_digit(bits[0], width);
      math::take_window(bits, width);
      take(row, window, SignedDigit{digit.magnitude, digit.negative != k.negative});
    }
  }
}

// Takes a running sum to 2^width times itself, plus each of the window's buckets times its magnitude.
// `folded` starts at the first set of the sum.
template <class Part, class Twice, class Add>
LUX_INLINE void weigh_window(const Windows& windows, uint32_t window, const Part* folded, const Twice& twice,
                             const Add& add) {
  const Part* parts = folded + window * windows.widest();
  twice();
  for (uint32_t part = windows.width(window) - 1; part > 0; --part) {
    twice();
    add(parts + part);
  }
  add(parts);
}

}  // namespace lux::gpu_msm
