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

LUX_INLINE uint64_t shift_down(uint64_t a, uint32_t bits) { return a >> bits; }

// a b + c d, mod 2^64.
LUX_INLINE uint64_t two_products(uint64_t a, uint64_t b, uint64_t c, uint64_t d) { return a * b + c * d; }

// a + b if the top bit of a is set, else a.
LUX_INLINE uint64_t add_if_top(uint64_t a, uint64_t b) {
  return a + (b & settled(static_cast<uint64_t>(static_cast<int64_t>(a) >> 63)));
}

// a, less b if it is at least b. Their difference is below 2^63 in size.
LUX_INLINE uint64_t lower(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
  return static_cast<int32_t>((a - b) >> 32) < 0 ? a : a - b;
#else
  return add_if_top(a - b, b);
#endif
}

// sum + a b mod 2^64, where a is below 2^32.
LUX_INLINE uint64_t add_short_product(uint64_t sum, uint64_t a, uint64_t b) {
  return sum + static_cast<uint32_t>(a) * b;
}

// a - b, plus q if that is negative.
LUX_INLINE uint64_t sub_mod(uint64_t a, uint64_t b, uint64_t q) {
#ifdef __CUDA_ARCH__
  uint32_t borrow = 0;
  asm("sub.cc.u64 %0, %0, %2; subc.u32 %1, 0, 0;" : "+l"(a), "=r"(borrow) : "l"(b));
  return borrow != 0 ? a + q : a;
#else
  return a - b + (q & below_mask(a, b));
#endif
}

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
