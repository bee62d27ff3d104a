// One carry chain: additions, or subtractions, from the lowest limb up. Chains may not be interleaved, and
// nothing that uses a chain may be called in the middle of one: on a GPU the carry is a hardware flag.
#pragma once

#include "math/field/limb.hpp"

#if defined(__x86_64__) && !defined(LUX_ON_GPU)
#include <immintrin.h>
#endif

namespace lux::math {

template <class Limb>
class Chain {
 public:
  LUX_INLINE Limb add(const Limb& a, const Limb& b) {
    const Limb sum = a + b, total = sum + flag_;
    flag_ = below(sum, a) | below(total, sum);
    return total;
  }

  LUX_INLINE Limb sub(const Limb& a, const Limb& b) {
    const Limb difference = a - b, total = difference - flag_;
    flag_ = below(a, b) | below(difference, total);
    return total;
  }

  // These end a chain: the carry as 0 or 1, the borrow as a mask.
  LUX_INLINE Limb carry() { return flag_; }
  LUX_INLINE Limb borrow() { return limb_of<Limb>(0) - flag_; }

 private:
  Limb flag_ = limb_of<Limb>(0);
};

#if defined(__CUDA_ARCH__)

template <>
class Chain<uint32_t> {
 public:
  __device__ __forceinline__ uint32_t add(uint32_t a, uint32_t b) {
    uint32_t sum;
    if (starts()) {
      asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    } else {
      asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    }
    return sum;
  }

  __device__ __forceinline__ uint32_t sub(uint32_t a, uint32_t b) {
    uint32_t difference;
    if (starts()) {
      asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    } else {
      asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    }
    return difference;
  }

  // (high, low) += a b. The pair becomes one wide multiply-add.
  __device__ __forceinline__ void add_product(uint32_t& low, uint32_t& high, uint32_t a, uint32_t b) {
    if (starts()) {
      asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+&r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    } else {
      asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+&r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    }
  }

  __device__ __forceinline__ uint32_t carry() { return add(0, 0); }
  __device__ __forceinline__ uint32_t borrow() { return sub(0, 0); }

 private:
  // Known at compile time, since chains are unrolled.
  __device__ __forceinline__ bool starts() {
    const bool first = !started_;
    started_ = true;
    return first;
  }

  bool started_ = false;
};

#elif defined(LUX_WGSL)

// WGSL has no carry flag, but drivers find it in a 64-bit sum.
template <>
class Chain<uint32_t> {
 public:
  LUX_INLINE uint32_t add(uint32_t a, uint32_t b) {
    const uint64_t sum = uint64_t{a} + b + flag_;
    flag_ = sum >> 32;
    return sum;
  }

  LUX_INLINE uint32_t sub(uint32_t a, uint32_t b) {
    const uint64_t sum = uint64_t{a} + ~b + (flag_ ^ 1);
    flag_ = (sum >> 32) ^ 1;
    return sum;
  }

  LUX_INLINE uint32_t carry() { return flag_; }
  LUX_INLINE uint32_t borrow() { return 0 - flag_; }

 private:
  uint32_t flag_ = 0;
};

#elif defined(__x86_64__)

template <>
class Chain<uint64_t> {
 public:
  LUX_INLINE uint64_t add(uint64_t a, uint64_t b) {
    unsigned long long sum = 0;
    flag_ = _addcarry_u64(flag_, a, b, &sum);
    return sum;
  }

  LUX_INLINE uint64_t sub(uint64_t a, uint64_t b) {
    unsigned long long difference = 0;
    flag_ = _subborrow_u64(flag_, a, b, &difference);
    return difference;
  }

  LUX_INLINE uint64_t carry() { return add(0, 0); }
  LUX_INLINE uint64_t borrow() { return sub(0, 0); }

 private:
  unsigned char flag_ = 0;
};

#endif

}  // namespace lux::math
