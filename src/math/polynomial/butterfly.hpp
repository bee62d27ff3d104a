#pragma once

#include "math/field/limbs.hpp"

namespace lux::math {

// The transform of size 4, from natural order to bit-reversed. turn(a) is a times the fourth root of unity.
template <class F, class Turn>
LUX_INLINE std::array<F, 4> butterfly(const std::array<F, 4>& x, const Turn& turn) {
  const F turned = turn(x[1] - x[3]);
  const auto odd = x[1] + x[3], even = x[0] + x[2];
  const auto difference = x[0] - x[2];
  return {even + odd, even - odd, difference + turned, difference - turned};
}

}  // namespace lux::math
