#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::gemm {

// [m, k] times [k, n].
struct Product {
  int64_t m, n, k;
};

// One product for each index of `batch`, whose strides count whole matrices. `c` may not overlap an operand.
// Integers wrap. Floats are multiplied as by GemmOpt::Best, which loads cuBLASLt when it first needs it, and
// throws std::runtime_error if the library is absent.
template <Number T>
void matmul(const T* a, const T* b, T* c, Product product, const Broadcast& batch,
            cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::gemm
