// Symmetric int8 quantisation.
#pragma once

#include "math/portability.hpp"
#ifdef LUX_WGSL
#include "math/tensor/exact.hpp"
#endif

namespace lux::math {

inline constexpr int kInt8Limit = 127;

// Adding this with a float's sign and truncating rounds half away from zero. 0.5 would carry its own
// predecessor to 1.
inline constexpr float kBelowHalf = 0x1.fffffep-2F;

// The scale of a row, from its largest magnitude. It is never 0, even where the quotient underflows.
LUX_INLINE float int8_scale(float largest) {
#ifdef LUX_WGSL
  const float scale = exact::divide(largest, kInt8Limit);
  return exact::magnitude(scale) == 0 ? 1 : scale;
#else
  const float scale = largest / kInt8Limit;
  return scale == 0 ? 1 : scale;
#endif
}

}  // namespace lux::math
