// Words for the GPU. Hashes fill the pipe that does logic, shifts and additions, so these add on the one that
// multiplies, which would be idle.
#pragma once

#include <cstdint>

#include "math/word.hpp"

namespace lux::cuda {

// Not const, or the compiler would turn the products back into additions.
static __constant__ uint32_t one = 1;

template <class T>
struct DeviceWord {
  T value;

  DeviceWord() = default;
  LUX_INLINE explicit DeviceWord(T initial) : value(initial) {}

  friend LUX_INLINE DeviceWord operator^(DeviceWord a, DeviceWord b) { return DeviceWord(a.value ^ b.value); }
  friend LUX_INLINE DeviceWord operator&(DeviceWord a, DeviceWord b) { return DeviceWord(a.value & b.value); }
  friend LUX_INLINE DeviceWord operator|(DeviceWord a, DeviceWord b) { return DeviceWord(a.value | b.value); }
  friend LUX_INLINE DeviceWord operator~(DeviceWord a) { return DeviceWord(~a.value); }
};

using Word32 = DeviceWord<uint32_t>;
using Word64 = DeviceWord<uint64_t>;

__device__ __forceinline__ Word32 operator+(Word32 a, Word32 b) {
  Word32 sum;
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum.value) : "r"(a.value), "r"(one), "r"(b.value));
  return sum;
}

template <int Bits>
__device__ __forceinline__ Word32 shr(Word32 word) {
  return Word32(word.value >> Bits);
}

template <int Bits>
__device__ __forceinline__ Word32 rotl(Word32 word) {
  return Word32(math::rotl<Bits>(word.value));
}

__device__ __forceinline__ Word32 swap_bytes32(Word32 word) {
  return Word32(__byte_perm(word.value, 0, 0x0123));
}

template <int Bits>
__device__ __forceinline__ Word64 rotl(Word64 word) {
  const auto low = static_cast<uint32_t>(word.value >> (Bits < 32 ? 0 : 32));
  const auto high = static_cast<uint32_t>(word.value >> (Bits < 32 ? 32 : 0));
  Word64 turned;
  asm("mov.b64 %0, {%1, %2};"
      : "=l"(turned.value)
      : "r"(__funnelshift_l(high, low, Bits)), "r"(__funnelshift_l(low, high, Bits)));
  return turned;
}

// One instruction for each half. The compiler would share b ^ c, which takes more in all.
__device__ __forceinline__ Word64 xor3(Word64 a, Word64 b, Word64 c) {
  Word64 sum;
  asm("{ .reg .b32 a<2>, b<2>, c<2>;"
      "mov.b64 {a0, a1}, %1; mov.b64 {b0, b1}, %2; mov.b64 {c0, c1}, %3;"
      "lop3.b32 a0, a0, b0, c0, 0x96; lop3.b32 a1, a1, b1, c1, 0x96;"
      "mov.b64 %0, {a0, a1}; }"
      : "=l"(sum.value)
      : "l"(a.value), "l"(b.value), "l"(c.value));
  return sum;
}

}  // namespace lux::cuda
