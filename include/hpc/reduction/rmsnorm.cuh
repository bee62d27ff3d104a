#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::reduction {

// x / sqrt(mean(x^2) + eps) * gamma for each row. `output` may be `input`.
template <Float T>
void rms_norm(const T* input, const T* gamma, T* output, int64_t batch, int64_t hidden_size,
              float eps = 1e-5F, cudaStream_t stream = nullptr, const Allocator& allocator = {});

// sum = input + residual, rounded to T, and output = rms_norm(sum), in one pass. `gamma` may be null. `sum`
// and `output` are different arrays, and each may be `input` or `residual`.
template <Float T>
void add_rms_norm(const T* input, const T* residual, const T* gamma, T* sum, T* output, int64_t batch,
                  int64_t hidden_size, float eps = 1e-5F, cudaStream_t stream = nullptr,
                  const Allocator& allocator = {});

}  // namespace hpc::reduction
