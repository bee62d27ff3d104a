// The form of product.hpp's add_row() for x86-64 with ADX, whose two carry flags no compiler uses.
#pragma once

#include "math/field/limbs.hpp"

#if defined(__ADX__) && defined(__BMI2__) && !defined(__CUDACC__)

namespace lux::math {

#define LUX_ADX_STEP(i, next) \
  "mulx %[a" #i "], %[low], %[high]; adcx %[low], %[s" #i "]; adox %[high], %[" #next "];"

LUX_INLINE uint64_t add_row(Limbs<uint64_t, 4>& sum, const Limbs<uint64_t, 4>& a, const uint64_t& b) {
  uint64_t low = 0, high = 0, top = 0;
  asm("xor %k[top], %k[top];"  //
      LUX_ADX_STEP(0, s1) LUX_ADX_STEP(1, s2) LUX_ADX_STEP(2, s3) LUX_ADX_STEP(3, top) "adc $0, %[top]"
      : [s0] "+&r"(sum[0]), [s1] "+&r"(sum[1]), [s2] "+&r"(sum[2]), [s3] "+&r"(sum[3]), [top] "=&r"(top),
        [low] "=&r"(low), [high] "=&r"(high)
      : [a0] "rm"(a[0]), [a1] "rm"(a[1]), [a2] "rm"(a[2]), [a3] "rm"(a[3]), "d"(b)
      : "cc");
  return top;
}

LUX_INLINE uint64_t add_row(Limbs<uint64_t, 6>& sum, const Limbs<uint64_t, 6>& a, const uint64_t& b) {
  uint64_t low = 0, high = 0, top = 0;
  asm("xor %k[top], %k[top];"                                                          //
      LUX_ADX_STEP(0, s1) LUX_ADX_STEP(1, s2) LUX_ADX_STEP(2, s3) LUX_ADX_STEP(3, s4)  //
      LUX_ADX_STEP(4, s5) LUX_ADX_STEP(5, top) "adc $0, %[top]"
      : [s0] "+&r"(sum[0]), [s1] "+&r"(sum[1]), [s2] "+&r"(sum[2]), [s3] "+&r"(sum[3]), [s4] "+&r"(sum[4]),
        [s5] "+&r"(sum[5]), [top] "=&r"(top), [low] "=&r"(low), [high] "=&r"(high)
      : [a0] "m"(a[0]), [a1] "m"(a[1]), [a2] "m"(a[2]), [a3] "m"(a[3]), [a4] "m"(a[4]), [a5] "m"(a[5]), "d"(b)
      : "cc");
  return top;
}

#undef LUX_ADX_STEP

}  // namespace lux::math

#endif
