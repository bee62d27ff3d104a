#pragma once

#include "kernels/gemm/cublas.hpp"
#include "kernels/gemm/problem.cuh"

namespace hpc::detail {

template <Float T>
inline constexpr cudaDataType_t kCublasType = std::same_as<T, float>    ? CUDA_R_32F
                                              : std::same_as<T, __half> ? CUDA_R_16F
                                                                        : CUDA_R_16BF;

// Runs a batch that starts with `first` on the wgmma pipeline or on cuBLASLt, whose limits it must keep to.
// The choice depends only on the GPU, the sizes and the alignment, so results are the same from run to run.
template <Float T>
void best_gemm(const Problem<T>& first, StridedBatch batch, cudaStream_t stream, const Allocator& allocator);

}  // namespace hpc::detail
