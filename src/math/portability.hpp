// Everything in src/math compiles for the host, for CUDA devices and to WGSL, and allocates nothing.
#pragma once

// The build defines LUX_WGSL where it compiles a source for tools/wgsl.
#if defined(__CUDA_ARCH__) || defined(LUX_WGSL)
#define LUX_ON_GPU
#endif

#ifdef __CUDACC__
#define LUX_HOST_DEVICE __host__ __device__
#else
#define LUX_HOST_DEVICE
#endif

// With a sanitizer's checks, a fully inlined kernel takes many minutes to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define LUX_INLINE_LAMBDA
#else
#define LUX_INLINE_LAMBDA __attribute__((always_inline))  // after a lambda's parameters
#endif
#define LUX_INLINE LUX_HOST_DEVICE inline LUX_INLINE_LAMBDA
// For a formula of some size. A GPU needs it inlined to keep its operands in registers; on the host that
// would only slow the compiler.
#ifdef LUX_ON_GPU
#define LUX_FORMULA LUX_INLINE
#else
#define LUX_FORMULA LUX_HOST_DEVICE inline
#endif
#define LUX_OUTLINE LUX_HOST_DEVICE __attribute__((noinline))

// Before a loop with a short, constant trip count, whose index must become a constant.
#if defined(LUX_ON_GPU)
#define LUX_UNROLL _Pragma("unroll")
#define LUX_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define LUX_UNROLL
#define LUX_NO_UNROLL
#else
#define LUX_UNROLL _Pragma("GCC unroll 64")
#define LUX_NO_UNROLL _Pragma("GCC unroll 1")
#endif
