// Noise from uniform words, mod 2^64, by sums and products alone. The C library's log, sin and sqrt branch,
// and a processor's division takes a time that depends on its operands.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace lux::math::fhe {

// The integer nearest to x, for |x| < 2^51.
inline uint64_t nearest_word(double x) {
  constexpr double kUnitIsLastPlace = 0x1.8p52;
  return std::bit_cast<uint64_t>(x + kUnitIsLastPlace) - std::bit_cast<uint64_t>(kUnitIsLastPlace);
}

// From -2^bits to 2^bits, with half the weight on each end. `bits` is at most 62.
inline uint64_t t_uniform(uint64_t random, uint32_t bits) {
  const uint64_t halves = random >> (62 - bits);
  return (halves >> 1) + (halves & 1) - (uint64_t{1} << bits);
}

// 1 / sqrt(x) for a positive normal number. Halving the exponent is right to 5%, and Newton's steps square
// that.
inline double inverse_root(double x) {
  auto root = std::bit_cast<double>(std::bit_cast<uint64_t>(0.95) + std::bit_cast<uint64_t>(1.0) / 2 -
                                    std::bit_cast<uint64_t>(x) / 2);
#pragma GCC unroll 8
  for (int step = 0; step < 5; ++step) root += 0.5 * root * (1 - x * root * root);
  return root;
}

// The natural logarithm of a positive normal number, to about 2^-52 of the larger of it and 1.
inline double logarithm(double x) {
  constexpr uint64_t kFraction = (uint64_t{1} << 52) - 1;
  const auto word = std::bit_cast<uint64_t>(x);
  const auto fraction = std::bit_cast<double>((word & kFraction) | std::bit_cast<uint64_t>(1.0));
  // ln(fraction / sqrt 2) is 2 atanh(t), and |t| < 0.172.
  const double root = inverse_root(fraction + std::numbers::sqrt2);
  const double t = (fraction - std::numbers::sqrt2) * root * root;
  double series = 0;
#pragma GCC unroll 16
  for (int power = 21; power > 0; power -= 2) series = series * (t * t) + 2.0 / power;
  return series * t + (static_cast<int>(word >> 52) - 1022.5) * std::numbers::ln2;
}

// For |x| <= pi/2.
inline double sine(double x) {
  double series = 1;
#pragma GCC unroll 16
  for (int power = 21; power > 1; power -= 2) series = 1 - series * (x * x * (1.0 / (power * (power - 1))));
  return series * x;
}

// Box and Muller's method, which reaches 9.3 deviations.
class Gaussian {
 public:
  // The deviation is 2^bits, and at most 2^58.
  explicit Gaussian(double bits)
      : low_bits_(bits > kComputedBits ? static_cast<uint32_t>(std::ceil(bits - kComputedBits)) : 0),
        scale_(std::exp2(bits - low_bits_)) {}

  uint64_t operator()(uint64_t first, uint64_t second) const {
    const double uniform = static_cast<double>(static_cast<int64_t>(first >> 1 | 1)) * 0x1p-63;
    const double square = std::abs(2 * logarithm(uniform)) + 0x1p-200, radius = square * inverse_root(square);
    const double angle =
        (static_cast<double>(static_cast<int64_t>(second) >> 12) + 0.5) * 0x1p-52 * std::numbers::pi;
    const uint64_t unit = uint64_t{1} << low_bits_;
    return nearest_word(scale_ * radius * sine(angle)) * unit + (second & (unit - 1)) - unit / 2;
  }

 private:
  // A double has too few digits for a larger deviation, so the bits below are drawn uniformly.
  static constexpr double kComputedBits = 46;
  uint32_t low_bits_;
  double scale_;
};

}  // namespace lux::math::fhe
