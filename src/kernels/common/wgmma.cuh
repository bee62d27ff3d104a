// Hopper's asynchronous tensor-core instruction, which the four warps of a warpgroup issue together. It
// exists only on sm_90a, which the build selects for files named *_sm90a.cu.
#pragma once

#include <cuda_fp8.h>

#include "kernels/common/mma.cuh"

namespace hpc::detail {

inline constexpr int kWarpgroup = 128;
inline constexpr int kWgmmaRows = 64;  // 16 for each warp

// Names an operand in a swizzled tile, which is 1024-byte aligned. Where lines run across k, `box_bytes` is
// the distance from one line's worth of columns to the next.
__device__ inline uint64_t wgmma_descriptor(const void* first, uint32_t box_bytes = 0) {
  constexpr uint64_t kEightLines = uint64_t{8 * kLineBytes / 16} << 32, kSwizzle128 = uint64_t{1} << 62;
  return (shared_address(first) & 0x3ffff) / 16 | box_bytes / 16 << 16 | kEightLines | kSwizzle128;
}

// Comes before the first wgmma on sums that other instructions have used.
__device__ inline void wgmma_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

__device__ inline void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits for all but the latest `Pending` commits.
template <int Pending>
__device__ void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Waits for all commits, and keeps the compiler from reading `sums` any earlier.
template <class Sum, int Count>
__device__ void wgmma_finish(Sum (&sums)[Count]) {
  wgmma_wait<0>();
#pragma unroll
  for (Sum& sum : sums) {
    if constexpr (std::same_as<Sum, float>) {
      asm volatile("" : "+f"(sum)::"memory");
    } else {
      asm volatile("" : "+r"(sum)::"memory");
    }
  }
}

#define HPC_FIRST_64                                                                                     \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, " \
  "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, " \
  "%42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, " \
  "%62, %63"
#define HPC_SECOND_64                                                                                      \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, "   \
  "%84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, "     \
  "%103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, " \
  "%120, %121, %122, %123, %124, %125, %126, %127"
#define HPC_SUMS_4(as, i) as(d[i]), as(d[i + 1]), as(d[i + 2]), as(d[i + 3])
#define HPC_SUMS_16(as, i) \
  HPC_SUMS_4(as, i), HPC_SUMS_4(as, i + 4), HPC_SUMS_4(as, i + 8), HPC_SUMS_4(as, i + 12)
#define HPC_SUMS_64(as, i) \
  HPC_SUMS_16(as, i), HPC_SUMS_16(as, i + 16), HPC_SUMS_16(as, i + 32), HPC_SUMS_16(as, i + 48)
#define HPC_WGMMA(types, options, as)                                                                     \
  if constexpr (Count == 64) {                                                                            \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, %66, 0; wgmma.mma_async.sync.aligned.m64n128" types  \
                 " {" HPC_FIRST_64 "}, %64, %65, add" options "; }"                                       \
                 : HPC_SUMS_64(as, 0)                                                                     \
                 : "l"(a), "l"(b), "r"(int{add}));                                                        \
  } else {                                                                                                \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, %130, 0; wgmma.mma_async.sync.aligned.m64n256" types \
                 " {" HPC_FIRST_64 ", " HPC_SECOND_64 "}, %128, %129, add" options "; }"                  \
                 : HPC_SUMS_64(as, 0), HPC_SUMS_64(as, 64)                                                \
                 : "l"(a), "l"(b), "r"(int{add}));                                                        \
  }

// Starts d = a b, or d += a b, for one slice of 64 rows and 128 or 256 columns. Each four of `d` are laid out
// as mma()'s. Lines run along k. float stands for TF32, and 16-bit floats take wgmma_halves().
template <class A, class B, class Sum, int Count>
  requires(!Float16<A> && (Count == 64 || Count == 128))
__device__ void wgmma(Sum (&d)[Count], uint64_t a, uint64_t b, bool add) {
  if constexpr (std::same_as<A, float>) {
    HPC_WGMMA("k8.f32.tf32.tf32", ", 1, 1", "+f")
  } else if constexpr (std::same_as<A, int8_t>) {
    HPC_WGMMA("k32.s32.s8.s8", "", "+r")
  } else if constexpr (std::same_as<A, __nv_fp8_e4m3> && std::same_as<B, A>) {
    HPC_WGMMA("k32.f32.e4m3.e4m3", ", 1, 1", "+f")
  } else if constexpr (std::same_as<A, __nv_fp8_e4m3>) {
    HPC_WGMMA("k32.f32.e4m3.e5m2", ", 1, 1", "+f")
  } else if constexpr (std::same_as<B, A>) {
    HPC_WGMMA("k32.f32.e5m2.e5m2", ", 1, 1", "+f")
  } else {
    HPC_WGMMA("k32.f32.e5m2.e4m3", ", 1, 1", "+f")
  }
}

#undef HPC_WGMMA
#undef HPC_SUMS_64
#undef HPC_SUMS_16
#undef HPC_SUMS_4
#undef HPC_SECOND_64
#undef HPC_FIRST_64

// Moves registers between the warpgroups of a block. Each role must be one branch of a single if.
template <int Registers>
__device__ void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}

template <int Registers>
__device__ void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

}  // namespace hpc::detail
