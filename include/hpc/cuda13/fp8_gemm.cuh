#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::cuda13 {

enum class FP8Format { e4m3, e5m2 };

struct FP8GEMMConfig {
  // The kernel chooses its tiles from the shape, so any other value is refused.
  int tile_m = 16;
  int tile_n = 16;
  int tile_k = 16;
  FP8Format format_a = FP8Format::e4m3;
  FP8Format format_b = FP8Format::e4m3;
  float scale_a = 1.0F;
  float scale_b = 1.0F;
  bool use_fp8 = true;  // If false, A and B are multiplied as they are, and still scaled.
};

// C[M,N] = scale_a scale_b fp8(A[M,K]) fp8(B[K,N]). The conversion rounds to nearest and saturates,
// infinities too. Hopper multiplies on its FP8 tensor cores; other GPUs multiply the same rounded values as
// half.
void fp8_gemm(const __half* A, const __half* B, __half* C, int M, int N, int K, const FP8GEMMConfig& config,
              cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::cuda13
