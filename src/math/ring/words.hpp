// What the modular products need of a Word. A class of vector lanes overloads these.
#pragma once

#include "math/ring/modulus.hpp"

namespace lux::math::ring {

LUX_INLINE uint64_t mul_low(uint64_t a, uint64_t b) { return a * b; }

LUX_INLINE uint64_t mul_high(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return wide_product(a, b)[1];
#endif
}

// The product of the low halves.
LUX_INLINE uint64_t mul_halves(uint64_t a, uint64_t b) {
  return uint64_t{static_cast<uint32_t>(a)} * static_cast<uint32_t>(b);
}

// a b + c d, mod 2^64.
LUX_INLINE uint64_t two_products(uint64_t a, uint64_t b, uint64_t c, uint64_t d) { return a * b + c * d; }

LUX_INLINE uint64_t shift_down(uint64_t a, uint32_t bits) { return a >> bits; }

#ifdef __CUDA_ARCH__

// a + b if the top bit of a is set, else a.
LUX_INLINE uint64_t add_if_top(uint64_t a, uint64_t b) {
  asm("{ .reg .pred top; .reg .b32 low, high; mov.b64 {low, high}, %0; setp.lt.s32 top, high, 0;"
      "@top add.u64 %0, %0, %1; }"
      : "+l"(a)
      : "l"(b));
  return a;
}

// a - b, plus q if that is negative.
LUX_INLINE uint64_t sub_mod(uint64_t a, uint64_t b, uint64_t q) { return a < b ? a - b + q : a - b; }

#else

LUX_INLINE uint64_t add_if_top(uint64_t a, uint64_t b) {
  return a + (b & settled(static_cast<uint64_t>(static_cast<int64_t>(a) >> 63)));
}

LUX_INLINE uint64_t sub_mod(uint64_t a, uint64_t b, uint64_t q) { return a - b + (q & below_mask(a, b)); }

#endif

// The low `bits` bits of `index`, from 1 to 64, in reverse order.
LUX_INLINE uint64_t reverse_bits(uint64_t index, uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __brevll(index) >> (64 - bits);
#else
  index = __builtin_bswap64(index);
  index = choose<uint64_t>(0x0F0F0F0F0F0F0F0F, index >> 4, index << 4);
  index = choose<uint64_t>(0x3333333333333333, index >> 2, index << 2);
  return choose<uint64_t>(0x5555555555555555, index >> 1, index << 1) >> (64 - bits);
#endif
}

}  // namespace lux::math::ring
