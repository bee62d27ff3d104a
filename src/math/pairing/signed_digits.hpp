#pragma once

#include <array>
#include <cstdint>

#include "math/field/constant.hpp"

namespace lux::math {

// A constant of at most 65 bits in non-adjacent form, lowest digit first. Digits are 0, or odd and below
// 2^(width - 1) in size.
struct SignedDigits {
  std::array<int, 66> digits{};
  size_t count = 0, weight = 0;

  constexpr SignedDigits(const Constant& value, unsigned width) {
    const auto words = value.digits<2>(64);
    const int range = 1 << width;
    for (__int128_t left = __int128_t{words[1]} << 64 | words[0]; left != 0; left >>= 1) {
      const int low = static_cast<int>(left % range);
      // A leading 3 is shorter as 1 1 than as 1 0 -1.
      const int digit = low % 2 == 0 ? 0 : low < range / 2 ? low : left == 3 ? 1 : low - range;
      digits[count++] = digit;
      weight += digit != 0 ? 1 : 0;
      left -= digit;
    }
  }
};

}  // namespace lux::math
