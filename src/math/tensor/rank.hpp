// The order of top-k, as integers.
#pragma once

#include <cstdint>
#include <cstring>

#include "math/portability.hpp"
#ifdef LUX_WGSL
#include "math/tensor/exact.hpp"
#endif

namespace lux::math {

// Larger for a larger value, largest for any NaN, the same for both zeros, and never 0.
LUX_INLINE uint32_t rank_key(float value) {
#ifdef LUX_WGSL
  return exact::magnitude(value) == 0 ? exact::kSign : exact::order_of(value);
#else
  const float unsigned_zero = value + 0.0F;
  int32_t bits = 0;
  memcpy(&bits, &unsigned_zero, sizeof bits);
  const uint32_t key = static_cast<uint32_t>(bits) ^ (static_cast<uint32_t>(bits >> 31) | 0x80000000U);
  return value != value ? UINT32_MAX : key;  // NOLINT(misc-redundant-expression)
#endif
}

// Larger for the element that top-k gives first. No two of a row are equal.
LUX_INLINE uint64_t merit(float value, uint32_t index) { return uint64_t{rank_key(value)} << 32 | ~index; }
LUX_INLINE int32_t index_of(uint64_t merit) { return static_cast<int32_t>(~static_cast<uint32_t>(merit)); }

}  // namespace lux::math
