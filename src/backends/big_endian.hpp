// Big-endian integers at any address, on the host and on a GPU.
#pragma once

#include "math/field/limbs.hpp"

namespace lux {

template <class Limb, size_t N>
LUX_INLINE math::Limbs<Limb, N> read_big_endian(const uint8_t* bytes) {
  return math::make_array<N>([&](size_t i) LUX_INLINE_LAMBDA {
    Limb limb = 0;
    LUX_UNROLL
    for (size_t j = 0; j < sizeof(Limb); ++j) limb |= Limb{bytes[(N - i) * sizeof(Limb) - 1 - j]} << 8 * j;
    return limb;
  });
}

template <class Limb, size_t N>
LUX_INLINE void write_big_endian(uint8_t* bytes, const math::Limbs<Limb, N>& value) {
  LUX_UNROLL
  for (size_t i = 0; i < sizeof value; ++i) {
    bytes[sizeof value - 1 - i] = static_cast<uint8_t>(value[i / sizeof(Limb)] >> 8 * (i % sizeof(Limb)));
  }
}

}  // namespace lux
