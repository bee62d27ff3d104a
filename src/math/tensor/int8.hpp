// Symmetric int8 quantisation.
#pragma once

#include "math/portability.hpp"

namespace lux::math {

inline constexpr int kInt8Limit = 127;

// Adding this with a float's sign and truncating rounds half away from zero. 0.5 would carry its own
// predecessor to 1.
inline constexpr float kBelowHalf = 0x1.fffffep-2F;

// The scale of a row, from its largest magnitude. It is never 0, even where the quotient underflows.
LUX_INLINE constexpr float int8_scale(float largest) {
  const float scale = largest / kInt8Limit;
  return scale == 0 ? 1 : scale;
}

}  // namespace lux::math
