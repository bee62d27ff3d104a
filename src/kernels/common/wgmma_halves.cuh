// wgmma on 16-bit floats in more widths, with A in registers too, and B in either layout.
#pragma once

#include "kernels/common/wgmma.cuh"

namespace hpc::detail {

// What the lines of a tile of B run along.
enum class Along { K, N };

// Each applies f to the numbers from 1 to just below its own.
// clang-format off
#define HPC_BELOW_16(f) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define HPC_TEN(f, tens) f(tens##0) f(tens##1) f(tens##2) f(tens##3) f(tens##4) \
                         f(tens##5) f(tens##6) f(tens##7) f(tens##8) f(tens##9)
#define HPC_BELOW_32(f) HPC_BELOW_16(f) f(16) f(17) f(18) f(19) HPC_TEN(f, 2) f(30) f(31)
#define HPC_BELOW_40(f) HPC_BELOW_32(f) f(32) f(33) f(34) f(35) f(36) f(37) f(38) f(39)
#define HPC_BELOW_48(f) HPC_BELOW_40(f) f(40) f(41) f(42) f(43) f(44) f(45) f(46) f(47)
#define HPC_BELOW_64(f) HPC_BELOW_48(f) f(48) f(49) HPC_TEN(f, 5) f(60) f(61) f(62) f(63)
#define HPC_BELOW_96(f) HPC_BELOW_64(f) f(64) f(65) f(66) f(67) f(68) f(69) HPC_TEN(f, 7) HPC_TEN(f, 8) \
                        f(90) f(91) f(92) f(93) f(94) f(95)
#define HPC_BELOW_128(f) HPC_BELOW_96(f) f(96) f(97) f(98) f(99) HPC_TEN(f, 10) HPC_TEN(f, 11) \
                         f(120) f(121) f(122) f(123) f(124) f(125) f(126) f(127)
#define HPC_NAME(i) ", %" #i
#define HPC_SUM(i) , "+f"(d[i])
// The inputs have the numbers from `count` on: whether to add, b, its layout, and a.
#define HPC_TYPED(types, columns, count, rest, ...)                                                       \
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %" #count ", 0; wgmma.mma_async.sync.aligned.m64n"     \
               #columns "k16.f32." types " {%0" HPC_BELOW_##count(HPC_NAME) "}, " rest "; }"              \
               : "+f"(d[0]) HPC_BELOW_##count(HPC_SUM)                                                    \
               : "r"(int{add}), "l"(b), "n"(int{Lines == Along::N}), __VA_ARGS__)
#define HPC_FORM(...)                                                                                     \
  if constexpr (std::same_as<T, __half>) HPC_TYPED("f16.f16", __VA_ARGS__);                               \
  else HPC_TYPED("bf16.bf16", __VA_ARGS__)
#define HPC_WIDTH(columns, count, b, layout, a0, a1, a2, a3)                                              \
  if constexpr (Count == count && std::same_as<A, uint64_t>) {                                            \
    HPC_FORM(columns, count, "%" #a0 ", %" #b ", add, 1, 1, 0, %" #layout, "l"(a));                       \
  } else if constexpr (Count == count) {                                                                  \
    HPC_FORM(columns, count, "{%" #a0 ", %" #a1 ", %" #a2 ", %" #a3 "}, %" #b ", add, 1, 1, %" #layout,   \
             "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]));                                                 \
  }
// clang-format on

// Starts d = a b, or d += a b, for one slice of 64 rows. `a` is a descriptor, or points to a fragment of
// mma(), which must not change until the product has ended.
template <Float16 T, Along Lines, int Count, class A>
  requires(Count == 16 || Count == 32 || Count == 40 || Count == 48 || Count == 64 || Count == 96 ||
           Count == 128)
__device__ void wgmma_halves(float (&d)[Count], A a, uint64_t b, bool add) {
  HPC_WIDTH(32, 16, 17, 18, 19, 20, 21, 22)
  HPC_WIDTH(64, 32, 33, 34, 35, 36, 37, 38)
  HPC_WIDTH(80, 40, 41, 42, 43, 44, 45, 46)
  HPC_WIDTH(96, 48, 49, 50, 51, 52, 53, 54)
  HPC_WIDTH(128, 64, 65, 66, 67, 68, 69, 70)
  HPC_WIDTH(192, 96, 97, 98, 99, 100, 101, 102)
  HPC_WIDTH(256, 128, 129, 130, 131, 132, 133, 134)
}

#undef HPC_WIDTH
#undef HPC_FORM
#undef HPC_TYPED
#undef HPC_SUM
#undef HPC_NAME
#undef HPC_BELOW_128
#undef HPC_BELOW_96
#undef HPC_BELOW_64
#undef HPC_BELOW_48
#undef HPC_BELOW_40
#undef HPC_BELOW_32
#undef HPC_TEN
#undef HPC_BELOW_16

}  // namespace hpc::detail
