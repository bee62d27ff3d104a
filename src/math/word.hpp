// A Word is uint32_t, uint64_t, or a class that acts like one: it is constructed from such a constant, and
// has ^ & | ~ + and its own overloads of the functions here, which generic code calls unqualified.
#pragma once

#include <concepts>
#include <cstdint>

#include "math/portability.hpp"

namespace lux::math {

template <int Bits, std::unsigned_integral Word>
LUX_INLINE constexpr Word rotl(Word word) {
  constexpr int kWidth = 8 * sizeof(Word);
  static_assert(Bits >= 0 && Bits < kWidth);
  return word << Bits | word >> ((kWidth - Bits) % kWidth);
}

}  // namespace lux::math
