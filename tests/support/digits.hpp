#pragma once

#include "support/number.hpp"

namespace lux::test {

// The integer that a stream of OddDigits stands for.
template <class Digits>
Number value_of(Digits digits) {
  Number sum;
  for (uint32_t i = 0; i < Digits::kCount; ++i) {
    const auto digit = digits.next();
    const Number size = 2 * uint64_t{digit.index} + 1;
    sum = sum * Number::power_of_two(Digits::kWidth) + (digit.negative != 0 ? 0 - size : size);
  }
  return sum;
}

}  // namespace lux::test
