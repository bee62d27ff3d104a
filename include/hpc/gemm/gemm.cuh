// C[M,N] = alpha A[M,K] B[K,N] + beta C, for any sizes. With beta 0, C is not read. C may not overlap A or B.
#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::gemm {

// Each step adds one technique to the step before it.
enum class GemmOpt {
  Naive,             // a thread for each result, reading global memory
  SharedMemTiling,   // a block shares its tiles of A and B
  DoubleBuffer,      // the next tiles load while these are multiplied
  RegisterTiling,    // a thread makes 8 x 8 results
  TensorCoreWMMA,    // tensor cores, through the WMMA API
  TensorCoreMMA,     // mma.sync and ldmatrix, on swizzled tiles
  SoftwarePipeline,  // TMA and wgmma on Hopper, cp.async elsewhere
  Best,              // the pipeline or cuBLASLt, by type, shape and GPU
};

template <class T>
concept GemmElement = Float<T> || std::same_as<T, int8_t>;

// float keeps float32 accuracy at every step, and 16-bit floats are summed in float. int8 is summed in int32,
// scaled in float, rounded to nearest even and saturated. The three tensor-core steps may lose a float's last
// bit, and Best does not.
//
// The tensor-core steps take working memory from `allocator`: up to a padded copy of A and B, or two for
// float. Best throws std::runtime_error if it wants cuBLASLt and cannot load it.
template <GemmElement T, GemmOpt Opt = GemmOpt::Best>
void gemm(const T* A, const T* B, T* C, int M, int N, int K, float alpha = 1.0F, float beta = 0.0F,
          cudaStream_t stream = nullptr, const Allocator& allocator = {});

// A baseline: CUTLASS's kernels for sm_80, with float on the CUDA cores.
template <Float T>
void gemm_cutlass(const T* A, const T* B, T* C, int M, int N, int K, float alpha = 1.0F, float beta = 0.0F,
                  cudaStream_t stream = nullptr);

}  // namespace hpc::gemm
