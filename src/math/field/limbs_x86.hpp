// The forms of limbs.hpp's add() and subtract() for x86-64. With a Chain, GCC sends every limb through
// memory, and saves the carry between limbs.
#pragma once

#include <array>
#include <cstdint>

#include "math/portability.hpp"

#if defined(__x86_64__) && !defined(__CUDACC__)

namespace lux::math {

// `first` and `rest` are the instructions. `flag` becomes the last carry or borrow, as a mask.
#define LUX_CHAIN_4(first, rest)                                                               \
  asm(first " %[b0], %[a0];" rest " %[b1], %[a1];" rest " %[b2], %[a2];" rest                  \
            " %[b3], %[a3]; sbb %[f], %[f]"                                                    \
      : [a0] "+&r"(a[0]), [a1] "+&r"(a[1]), [a2] "+&r"(a[2]), [a3] "+&r"(a[3]), [f] "+r"(flag) \
      : [b0] "rme"(b[0]), [b1] "rme"(b[1]), [b2] "rme"(b[2]), [b3] "rme"(b[3])                 \
      : "cc")
#define LUX_CHAIN_6(first, rest)                                                                    \
  asm(first " %[b0], %[a0];" rest " %[b1], %[a1];" rest " %[b2], %[a2];" rest " %[b3], %[a3];" rest \
            " %[b4], %[a4];" rest " %[b5], %[a5]; sbb %[f], %[f]"                                   \
      : [a0] "+&r"(a[0]), [a1] "+&r"(a[1]), [a2] "+&r"(a[2]), [a3] "+&r"(a[3]), [a4] "+&r"(a[4]),   \
        [a5] "+&r"(a[5]), [f] "+r"(flag)                                                            \
      : [b0] "rme"(b[0]), [b1] "rme"(b[1]), [b2] "rme"(b[2]), [b3] "rme"(b[3]), [b4] "rme"(b[4]),   \
        [b5] "rme"(b[5])                                                                            \
      : "cc")

#define LUX_CHAINS(N)                                                                          \
  LUX_INLINE uint64_t add(std::array<uint64_t, N>& a, const std::array<uint64_t, N>& b) {      \
    uint64_t flag = 0;                                                                         \
    LUX_CHAIN_##N("add", "adc");                                                               \
    return flag & 1;                                                                           \
  }                                                                                            \
  LUX_INLINE uint64_t subtract(std::array<uint64_t, N>& a, const std::array<uint64_t, N>& b) { \
    uint64_t flag = 0;                                                                         \
    LUX_CHAIN_##N("sub", "sbb");                                                               \
    return flag;                                                                               \
  }

LUX_CHAINS(4)
LUX_CHAINS(6)

#undef LUX_CHAINS
#undef LUX_CHAIN_6
#undef LUX_CHAIN_4

}  // namespace lux::math

#endif
