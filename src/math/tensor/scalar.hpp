// What tensor operations do to one element, wherever C++ leaves it undefined or backends could differ.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "math/portability.hpp"

namespace lux::math {

// An element as it is computed with: 16-bit floats are widened to float first.
template <class T>
concept Number = std::same_as<T, float> || (std::integral<T> && sizeof(T) >= sizeof(int));

// The type in which T's sums and products wrap.
template <Number T>
using Wrapping =
    typename std::conditional_t<std::integral<T>, std::make_unsigned<T>, std::type_identity<T>>::type;

template <Number T>
LUX_INLINE constexpr T add(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
}

template <Number T>
LUX_INLINE constexpr T subtract(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) - static_cast<Wrapping<T>>(b));
}

template <Number T>
LUX_INLINE constexpr T multiply(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}

template <Number T>
LUX_INLINE constexpr T negate(T a) {
  return static_cast<T>(-static_cast<Wrapping<T>>(a));
}

// Integers truncate; x / 0 is 0, and the lowest value over -1 wraps to itself.
template <Number T>
LUX_INLINE constexpr T divide(T a, T b) {
  if constexpr (std::integral<T>) {
    if (b == 0) return 0;
  }
  if constexpr (std::signed_integral<T>) {
    if (b == -1) return negate(a);
  }
  return a / b;
}

template <Number T>
LUX_INLINE constexpr T absolute(T a) {
  if constexpr (std::floating_point<T>) {
    return __builtin_fabsf(a);
  } else if constexpr (std::signed_integral<T>) {
    return a < 0 ? negate(a) : a;
  } else {
    return a;
  }
}

// In the next three a NaN wins.
template <Number T>
LUX_INLINE constexpr T maximum(T a, T b) {
  return a > b || a != a ? a : b;  // NOLINT(misc-redundant-expression)
}

template <Number T>
LUX_INLINE constexpr T minimum(T a, T b) {
  return a < b || a != a ? a : b;  // NOLINT(misc-redundant-expression)
}

template <Number T>
LUX_INLINE constexpr T relu(T a) {
  return maximum(a, T{0});
}

// gelu(x) = x / 2 * (1 + tanh(u)) = x / (1 + exp(-2 u)), where u = kGeluScale * (x + kGeluCubic * x^3).
inline constexpr float kGeluScale = 0.7978845608028654F;  // sqrt(2 / pi)
inline constexpr float kGeluCubic = 0.044715F;

// Converts between bool, integers, float and double. To bool: whether it is not zero. Float to integer:
// truncates and saturates, and NaN gives 0. Between integers: wraps. To a float: the nearest.
template <class To, class From>
LUX_INLINE constexpr To convert(From value) {
  if constexpr (std::floating_point<From> && std::integral<To> && !std::same_as<To, bool>) {
    constexpr To kLowest = std::numeric_limits<To>::min(), kHighest = std::numeric_limits<To>::max();
    constexpr To kHalfRange = kHighest / 2 + 1;  // Unlike kHighest, a float holds it exactly.
    if (value >= 2 * static_cast<From>(kHalfRange)) return kHighest;
    if (value > static_cast<From>(kLowest)) return static_cast<To>(value);
    return value < 0 ? kLowest : To{0};
  } else {
    return static_cast<To>(value);
  }
}

// A float that rounds to the same 16-bit float as the integer itself does. The nearest float may not: it can
// land on a tie. So the bits that a float has no room for are folded into its last one.
template <std::integral T>
LUX_INLINE constexpr float round_to_odd(T value) {
  const auto magnitude = static_cast<uint64_t>(value > 0 ? value : 0 - static_cast<uint64_t>(value));
  constexpr int kDigits = std::numeric_limits<float>::digits;
#ifdef __CUDA_ARCH__
  const int excess = 64 - kDigits - __clzll(static_cast<long long>(magnitude | 1));
#else
  const int excess = 64 - kDigits - __builtin_clzll(magnitude | 1);
#endif
  if (excess <= 0) return static_cast<float>(value);
  const uint64_t last = uint64_t{1} << excess, lost = magnitude & (last - 1);
  const auto rounded = static_cast<float>((magnitude - lost) | (lost != 0 ? last : 0));
  return value > 0 ? rounded : -rounded;
}

}  // namespace lux::math
