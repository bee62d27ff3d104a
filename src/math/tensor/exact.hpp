// Correctly rounded float arithmetic for a device that flushes denormals, and whose quotients and roots are
// a few units off. It relies only on the device's sums and products of normal numbers.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "math/portability.hpp"

// The optimiser cannot see through it, and so does not turn a test of bits into a comparison of floats.
extern "C" [[gnu::const]] uint32_t wgsl_bits_of(float value) noexcept;

namespace lux::math::exact {

inline constexpr uint32_t kSign = 0x80000000, kInfinity = 0x7F800000, kNan = 0x7FC00000;
// The bits of the least normal float, and the step from one exponent to the next.
inline constexpr uint32_t kNormal = 1 << 23;

LUX_INLINE uint32_t bits_of(float value) {
#ifdef LUX_WGSL
  return wgsl_bits_of(value);
#else
  return std::bit_cast<uint32_t>(value);
#endif
}

LUX_INLINE float float_of(uint32_t bits) { return std::bit_cast<float>(bits); }
LUX_INLINE uint32_t magnitude(float value) { return bits_of(value) & ~kSign; }
LUX_INLINE uint32_t sign_of(float value) { return bits_of(value) & kSign; }
LUX_INLINE bool is_nan(float value) { return magnitude(value) > kInfinity; }
LUX_INLINE float negate(float value) { return float_of(bits_of(value) ^ kSign); }
// Whether the bits are those of a finite number above zero.
LUX_INLINE bool is_positive(uint32_t bits) { return bits - 1 < kInfinity - 1; }

// The order of floats as integers, with -0 below 0 and NaN on top, and the way back.
LUX_INLINE uint32_t order_of(float value) {
  return is_nan(value) ? UINT32_MAX : bits_of(value) ^ (sign_of(value) != 0 ? UINT32_MAX : kSign);
}
LUX_INLINE float from_order(uint32_t order) { return float_of(order ^ (order < kSign ? UINT32_MAX : kSign)); }

// A positive number as significand * 2^exponent, where the significand has 24 bits.
struct Parts {
  LUX_INLINE explicit Parts(uint32_t bits) {
    const int shift = std::max(std::countl_zero(bits) - 8, 0);
    significand = (bits << shift & (kNormal - 1)) | kNormal;
    exponent = std::max(static_cast<int>(bits >> 23), 1) - shift - 150;
  }

  uint32_t significand;
  int exponent;
};

// value / 2^shift, to the nearest with ties to even. `value` is below 2^31, and `shift` from 1 to 31.
LUX_INLINE uint32_t round_off(uint32_t value, int shift) {
  return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
}

// The float nearest to significand * 2^exponent, for a significand from 1 to 2^31 - 1.
LUX_INLINE float nearest(uint32_t sign, uint32_t significand, int exponent) {
  const int room = std::countl_zero(significand) - 1, biased = exponent - room + 157;
  const int shift = 7 + std::max(1 - biased, 0);
  const uint32_t bits = (std::max(biased, 1) - 1) * kNormal + round_off(significand << room, shift & 31);
  return float_of(sign | (biased >= 255 ? kInfinity : shift > 31 ? 0 : bits));
}

LUX_INLINE float add(float a, float b) {
  // Beside a number above 2^-60, a denormal changes nothing. Smaller ones are added at 2^64 times their size.
  if (std::max(magnitude(a), magnitude(b)) >= 67 * kNormal) return a + b;
  const auto grown = [](float x) LUX_INLINE_LAMBDA {
    const uint32_t from_denormal = sign_of(x) | bits_of(static_cast<float>(magnitude(x)) * 0x1p-85F);
    return float_of(magnitude(x) < kNormal ? from_denormal : bits_of(x) + 64 * kNormal);
  };
  const float sum = grown(a) + grown(b);
  if (magnitude(sum) >= 65 * kNormal) return float_of(bits_of(sum) - 64 * kNormal);
  return float_of(sign_of(sum) | static_cast<uint32_t>(float_of(magnitude(sum)) * 0x1p85F));
}

// The magnitude of a product in which one factor is zero or not finite.
LUX_INLINE uint32_t special_product(uint32_t a, uint32_t b) {
  const uint32_t least = std::min(a, b), most = std::max(a, b);
  return most < kInfinity ? 0 : most > kInfinity || least == 0 ? kNan : kInfinity;
}

LUX_INLINE float multiply(float a, float b) {
  if (const float product = a * b; magnitude(product) - 2 * kNormal < kInfinity - 2 * kNormal) return product;
  const uint32_t sign = sign_of(a) ^ sign_of(b), x = magnitude(a), y = magnitude(b);
  if (!is_positive(x) || !is_positive(y)) return float_of(sign | special_product(x, y));
  const Parts left(x), right(y);
  const uint64_t product = uint64_t{left.significand} * right.significand;
  const uint32_t sticky = static_cast<uint32_t>(product) << 15 != 0 ? 1 : 0;
  return nearest(sign, static_cast<uint32_t>(product >> 17) | sticky, left.exponent + right.exponent + 17);
}

// The whole part of remainder * inverse, or one less. The remainder is signed.
LUX_INLINE uint32_t correction(uint32_t remainder, float inverse) {
  const float steps = static_cast<float>(static_cast<int32_t>(remainder)) * inverse;
  return static_cast<uint32_t>(steps + 255.75F) - 256;
}

// An estimate is so near that its remainder fits a word, and the high words of both terms can be left out.
LUX_INLINE float divide(float a, float b) {
  const uint32_t sign = sign_of(a) ^ sign_of(b), x = magnitude(a), y = magnitude(b);
  if (!is_positive(x) || !is_positive(y)) {
    return float_of(sign | special_product(x, is_positive(y) || y > kInfinity ? y : y ^ kInfinity));
  }
  const Parts top(x), bottom(y);
  const uint32_t dividend = top.significand << 26, divisor = bottom.significand;
  const float inverse = 1 / static_cast<float>(divisor);
  auto quotient = static_cast<uint32_t>(static_cast<float>(top.significand) * inverse * 0x1p26F);
  quotient += correction(dividend - quotient * divisor, inverse);
  quotient += dividend - quotient * divisor >= divisor ? 1 : 0;
  return nearest(sign, 2 * quotient + (dividend != quotient * divisor ? 1 : 0),
                 top.exponent - bottom.exponent - 27);
}

LUX_INLINE float square_root(float a) {
  if (!is_positive(bits_of(a))) return float_of(bits_of(a) > kSign ? kNan : bits_of(a));
  const Parts parts(bits_of(a));
  const int shift = 26 - (parts.exponent & 1);
  const uint32_t square = parts.significand << shift;
  const float estimate =
      __builtin_sqrtf(static_cast<float>(parts.significand) * static_cast<float>(1 << shift));
  auto root = static_cast<uint32_t>(estimate);
  root += correction(square - root * root, 0.5F / estimate);
  root += square - root * root > 2 * root ? 1 : 0;
  return nearest(0, 2 * root + (square != root * root ? 1 : 0), (parts.exponent - shift) / 2 - 1);
}

// The 16-bit floats are in the low half of a word.
LUX_INLINE float from_half(uint32_t bits) {
  const uint32_t size = bits & 0x7FFF, normal = (size << 13) + (size >= 0x7C00 ? 224 : 112) * kNormal;
  const uint32_t denormal = bits_of(static_cast<float>(size) * 0x1p-24F);
  return float_of((bits << 16 & kSign) | (size < 0x400 ? denormal : normal));
}

LUX_INLINE uint32_t to_half(float value) {
  // The last place of a half is that of 0.5 + x.
  const uint32_t size = magnitude(value), denormal = bits_of(float_of(size) + 0.5F) - 126 * kNormal;
  const uint32_t normal = std::min(round_off(size - 112 * kNormal, 13), 0x7C00U);
  return sign_of(value) >> 16 | (size < 113 * kNormal ? denormal : is_nan(value) ? 0x7E00 : normal);
}

LUX_INLINE float from_bfloat(uint32_t bits) { return float_of(bits << 16); }
LUX_INLINE uint32_t to_bfloat(float value) {
  return is_nan(value) ? kNan >> 16 : round_off(bits_of(value), 16);
}

}  // namespace lux::math::exact
