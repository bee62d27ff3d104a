// The scalars and the points of a sum, as its tasks read them.
#pragma once

#include "backends/cpu/msm/item.hpp"
#include "backends/msm_digits.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

// A scalar from which any digit takes one load.
class Digits {
 public:
  Digits() = default;

  explicit Digits(const SignedScalar<uint64_t>& scalar) : words_(math::shifted<-1, 5>(scalar.magnitude)) {
    words_.back() |= uint64_t{scalar.negative} << 63;
  }

  // `start` is at most 256.
  LUX_INLINE SignedDigit at(uint32_t start, uint32_t width) const {
    const auto bits = load_aligned<uint32_t>(reinterpret_cast<const uint8_t*>(&words_) + start / 8);
    const SignedDigit digit = booth_digit(bits >> start % 8, width);
    return {digit.magnitude, digit.negative != (words_.back() >> 63 != 0)};
  }

 private:
  std::array<uint64_t, 5> words_;  // twice the magnitude, and the sign in the top bit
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
  PointArray<Curve> points;
  size_t count;
  uint32_t bits;  // digit_bits()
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
