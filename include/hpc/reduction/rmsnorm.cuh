#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::reduction {

// x / sqrt(mean(x^2) + eps) * gamma for each row. `gamma` may be null, and `output` may be `input`.
template <Float T>
void rms_norm(const T* input, const T* gamma, T* output, int64_t batch, int64_t hidden_size,
              float eps = 1e-5F, cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::reduction
