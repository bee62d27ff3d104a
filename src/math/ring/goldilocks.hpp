// An arithmetic, as in arithmetic.hpp, for one prime on a GPU.
#pragma once

#include "math/ring/arithmetic.hpp"

namespace lux::math::ring {

inline constexpr uint64_t kGoldilocks = 0xFFFFFFFF00000001;

// Montgomery's for q = 2^64 - 2^32 + 1, whose inverse is 2^32 + 1: the reduction needs no product. Taking off
// 2^32 - 1 is adding q, and a borrow spread over the low half is that number.
struct Goldilocks {
  using Word = uint64_t;

  LUX_INLINE explicit Goldilocks(const Prime&) {}

  LUX_INLINE Factor<Word> factor(Word value, Word = 0) const { return {value, 0}; }

  static LUX_INLINE Word sub(Word a, Word b) {
#ifdef __CUDA_ARCH__
    asm("{ .reg .b32 a0, a1, b0, b1, borrow;"
        "mov.b64 {a0, a1}, %0; mov.b64 {b0, b1}, %1;"
        "sub.cc.u32 a0, a0, b0; subc.cc.u32 a1, a1, b1; subc.u32 borrow, 0, 0;"
        "sub.cc.u32 a0, a0, borrow; subc.u32 a1, a1, 0;"
        "mov.b64 %0, {a0, a1}; }"
        : "+l"(a)
        : "l"(b));
    return a;
#else
    return a - b - (a < b ? UINT32_MAX : 0);
#endif
  }

  // For any `a` and a residue `b`. It gives any word.
  static LUX_INLINE Word add_loosely(Word a, Word b) {
#ifdef __CUDA_ARCH__
    asm("{ .reg .b32 a0, a1, b0, b1, carry; .reg .pred over;"
        "mov.b64 {a0, a1}, %0; mov.b64 {b0, b1}, %1;"
        "add.cc.u32 a0, a0, b0; addc.cc.u32 a1, a1, b1; addc.u32 carry, 0, 0;"
        "mov.b64 %0, {a0, a1}; setp.ne.u32 over, carry, 0; @over add.u64 %0, %0, 0xFFFFFFFF; }"
        : "+l"(a)
        : "l"(b));
    return a;
#else
    return a + b + (a + b < b ? UINT32_MAX : 0);
#endif
  }

  LUX_INLINE Word times(Word x, const Factor<Word>& w) const {
    const __uint128_t product = __uint128_t{x} * w.value;
    Word multiple = 0;  // the high word of q times the low word over q
#ifdef __CUDA_ARCH__
    asm("{ .reg .b32 low, high, m, carried;"
        "mov.b64 {low, high}, %1;"
        "add.cc.u32 m, low, high; addc.u32 carried, m, 0;"
        "sub.cc.u32 low, low, carried; subc.u32 m, m, 0;"
        "mov.b64 %0, {low, m}; }"
        : "=l"(multiple)
        : "l"(static_cast<Word>(product)));
#else
    const auto low = static_cast<uint32_t>(product), m = low + static_cast<uint32_t>(product >> 32);
    multiple = (Word{m} << 32 | low) - (m + (m < low ? 1 : 0));
#endif
    return sub(static_cast<Word>(product >> 64), multiple);
  }

  template <bool>
  LUX_INLINE void forward(Word& x, Word& y, const Factor<Word>& w) const {
    const Word product = times(y, w);
    y = sub(x, product);
    x = add_loosely(x, product);
  }

  template <bool>
  LUX_INLINE void inverse(Word& x, Word& y, const Factor<Word>& w) const {
    const Word difference = sub(x, y);
    x = sub(x, kGoldilocks - y);
    y = times(difference, w);
  }

  LUX_INLINE Word settle(Word x) const { return x; }
  LUX_INLINE Word reduce(Word x) const { return sub(x, kGoldilocks); }
};

}  // namespace lux::math::ring
