#pragma once

#include <library_types.h>

#include "gemm/matmul.cuh"

namespace hpc::detail {

// What cuBLASLt is given at once. It computes sizes and grids in 32 and 16 bits.
inline constexpr int64_t kCublasLongestSide = int64_t{1} << 30;
inline constexpr int64_t kCublasLargestBatch = 32768;

// Row-major products whose matrices lie evenly spaced. Strides count elements.
struct StridedBatch {
  int64_t count, a_stride, b_stride, c_stride;
};

// Sums in float throughout. Safe from any thread; the choice of algorithm is cached.
void cublas_matmul(cudaDataType_t type, const void* a, const void* b, void* c, gemm::Product product,
                   StridedBatch batch, float alpha, float beta, cudaStream_t stream,
                   const Allocator& allocator);

}  // namespace hpc::detail
