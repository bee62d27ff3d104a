// The scalars and the points of a sum, as its tasks read them.
#pragma once

#include <bit>
#include <cstring>

#include "backends/cpu/msm/item.hpp"
#include "backends/msm_digits.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

// A scalar from which any digit takes one load.
class Digits {
 public:
  explicit Digits(const SignedScalar<uint64_t>& scalar) {
    auto words = math::shifted<-1, 5>(scalar.magnitude);
    for (uint32_t i = 0; i < words.size(); ++i) {
      if (words[i] != 0) length_ = 64 * i + std::bit_width(words[i]);
      words[i] ^= 0 - uint64_t{scalar.negative};
    }
    std::memcpy(&bytes_, &words, sizeof bytes_);
  }

  // Whether the digits from `start` on may be other than 0.
  bool reaches(uint32_t start) const { return start < length_; }

  // `start` is at most 256, and `width` at most 24.
  LUX_INLINE SignedDigit at(uint32_t start, uint32_t width) const {
    return booth_digit(load_aligned<uint32_t>(&bytes_[start / 8]) >> start % 8, width);
  }

 private:
  std::array<uint8_t, 36> bytes_;  // Twice the magnitude. Inverting its bits negates every digit.
  uint32_t length_ = 0;            // of that, in bits
};

// Stored points: the caller's, or a row of a table.
template <class Curve>
struct PointArray {
  const uint8_t* bytes;
  size_t stride = sizeof(Point<Curve>);
  bool has_flags = false;

  const uint8_t* operator[](size_t index) const { return bytes + index * stride; }
  PointArray from(size_t first) const { return {(*this)[first], stride, has_flags}; }

  bool is_flagged(size_t index) const { return has_flags && (*this)[index][sizeof(Point<Curve>)] != 0; }

  bool is_infinity(size_t index) const {
    if (is_flagged(index)) return true;
    return load_aligned<uint64_t>((*this)[index]) == 0 &&
           math::is_infinity(load<Point<Curve>>((*this)[index])) != 0;
  }
};

template <class Curve>
struct Terms {
  const Digits* scalars;
  PointArray<Curve> points;  // the first row
  size_t count;
  size_t row_length;  // in points
  uint32_t bits;      // digit_bits()
};

// Lane i has the stored point at addresses[i].
template <class Curve>
LUX_OUTLINE WidePoint<Curve> load_points(const uint8_t* const* addresses) {
  return from_words<WidePoint<Curve>>(load_each<WideLimb, Stored<WidePoint<Curve>>::kWords>(
      [&](size_t lane) LUX_INLINE_LAMBDA { return addresses[lane]; }));
}

template <class Curve>
LUX_OUTLINE void store_points(Point<Curve>* to, const WidePoint<Curve>& points, size_t count) {
  store_lanes(to, points, count);
}

}  // namespace lux::cpu::LUX_LEVEL::msm
