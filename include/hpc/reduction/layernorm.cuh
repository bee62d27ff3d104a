#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::reduction {

// (x - mean) / sqrt(variance + eps) * gamma + beta for each row, with the biased variance; accurate however
// large the mean. `output` may be `input`.
template <Float T>
void layer_norm(const T* input, const T* gamma, const T* beta, T* output, int64_t batch, int64_t hidden_size,
                float eps = 1e-5F, cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::reduction
