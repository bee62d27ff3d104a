// The form of product.hpp's add_row() for shaders: a b + c + d fits 64 bits, so a row needs no chain.
#pragma once

#include "math/field/limbs.hpp"

#ifdef LUX_WGSL

namespace lux::math {

template <size_t N>
LUX_INLINE uint32_t add_row(Limbs<uint32_t, N>& sum, const Limbs<uint32_t, N>& a, const uint32_t& b) {
  uint32_t carry = 0;
  unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA {
    const uint64_t column = uint64_t{a[i]} * b + sum[i] + carry;
    sum[i] = column;
    carry = column >> 32;
  });
  return carry;
}

}  // namespace lux::math

#endif
