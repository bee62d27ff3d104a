// wgmma on 16-bit floats in more widths, with A in registers too, and B in either layout.
#pragma once

#include "kernels/common/wgmma.cuh"

namespace hpc::detail {

// What the lines of a tile of B run along.
enum class Along { K, N };

// Each applies f to the numbers from 1 to just below its own.
#define HPC_BELOW_16(f) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define HPC_BELOW_24(f) HPC_BELOW_16(f) f(16) f(17) f(18) f(19) f(20) f(21) f(22) f(23)
#define HPC_BELOW_32(f) HPC_BELOW_24(f) f(24) f(25) f(26) f(27) f(28) f(29) f(30) f(31)
#define HPC_BELOW_40(f) HPC_BELOW_32(f) f(32) f(33) f(34) f(35) f(36) f(37) f(38) f(39)
#define HPC_BELOW_48(f) HPC_BELOW_40(f) f(40) f(41) f(42) f(43) f(44) f(45) f(46) f(47)
#define HPC_BELOW_56(f) HPC_BELOW_48(f) f(48) f(49) f(50) f(51) f(52) f(53) f(54) f(55)
#define HPC_BELOW_64(f) HPC_BELOW_56(f) f(56) f(57) f(58) f(59) f(60) f(61) f(62) f(63)
#define HPC_BELOW_72(f) HPC_BELOW_64(f) f(64) f(65) f(66) f(67) f(68) f(69) f(70) f(71)
#define HPC_BELOW_80(f) HPC_BELOW_72(f) f(72) f(73) f(74) f(75) f(76) f(77) f(78) f(79)
#define HPC_BELOW_88(f) HPC_BELOW_80(f) f(80) f(81) f(82) f(83) f(84) f(85) f(86) f(87)
#define HPC_BELOW_96(f) HPC_BELOW_88(f) f(88) f(89) f(90) f(91) f(92) f(93) f(94) f(95)
#define HPC_BELOW_104(f) HPC_BELOW_96(f) f(96) f(97) f(98) f(99) f(100) f(101) f(102) f(103)
#define HPC_BELOW_112(f) HPC_BELOW_104(f) f(104) f(105) f(106) f(107) f(108) f(109) f(110) f(111)
#define HPC_BELOW_120(f) HPC_BELOW_112(f) f(112) f(113) f(114) f(115) f(116) f(117) f(118) f(119)
#define HPC_BELOW_128(f) HPC_BELOW_120(f) f(120) f(121) f(122) f(123) f(124) f(125) f(126) f(127)
#define HPC_NAME(i) ", %" #i
#define HPC_SUM(i) , "+f"(d[i])

// The operands after the sums have the numbers from `count` on.
#define HPC_TYPED(type, columns, count, i1, i2, i3, i4, i5, i6) \
  if constexpr (std::same_as<A, uint64_t>) { \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, %" #count ", 0; wgmma.mma_async.sync.aligned.m64n" #columns \
                 "k16.f32." type " {%0" HPC_BELOW_##count(HPC_NAME) "}, %" #i3 ", %" #i1 ", add, 1, 1, 0, %" #i2 "; }" \
                 : "+f"(d[0])HPC_BELOW_##count(HPC_SUM) \
                 : "r"(int{add}), "l"(b), "n"(int{Lines == Along::N}), "l"(a)); \
  } else { \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, %" #count ", 0; wgmma.mma_async.sync.aligned.m64n" #columns \
                 "k16.f32." type " {%0" HPC_BELOW_##count(HPC_NAME) "}, {%" #i3 ", %" #i4 ", %" #i5 ", %" #i6 "}, %" #i1 ", add, 1, 1, %" #i2 "; }" \
                 : "+f"(d[0])HPC_BELOW_##count(HPC_SUM) \
                 : "r"(int{add}), "l"(b), "n"(int{Lines == Along::N}), "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3])); \
  }
#define HPC_WIDTH(columns, ...) \
  if constexpr (2 * Count == columns && std::same_as<T, __half>) { \
    HPC_TYPED("f16.f16", columns, __VA_ARGS__) \
  } else if constexpr (2 * Count == columns) { \
    HPC_TYPED("bf16.bf16", columns, __VA_ARGS__) \
  }

// Starts d = a b, or d += a b, for one slice of 64 rows. `a` is a descriptor, or points to a fragment of
// mma(), which must not change until the product has ended.
template <Float16 T, Along Lines, int Count, class A>
  requires(Count == 16 || Count == 32 || Count == 40 || Count == 48 || Count == 64 || Count == 80 || Count == 88 || Count == 96 || Count == 128)
__device__ void wgmma_halves(float (&d)[Count], A a, uint64_t b, bool add) {
  HPC_WIDTH(32, 16, 17, 18, 19, 20, 21, 22)
  HPC_WIDTH(64, 32, 33, 34, 35, 36, 37, 38)
  HPC_WIDTH(80, 40, 41, 42, 43, 44, 45, 46)
  HPC_WIDTH(96, 48, 49, 50, 51, 52, 53, 54)
  HPC_WIDTH(128, 64, 65, 66, 67, 68, 69, 70)
  HPC_WIDTH(160, 80, 81, 82, 83, 84, 85, 86)
  HPC_WIDTH(176, 88, 89, 90, 91, 92, 93, 94)
  HPC_WIDTH(192, 96, 97, 98, 99, 100, 101, 102)
  HPC_WIDTH(256, 128, 129, 130, 131, 132, 133, 134)
}

#undef HPC_WIDTH
#undef HPC_TYPED
#undef HPC_SUM
#undef HPC_NAME

}  // namespace hpc::detail
