#pragma once

#include "elementwise/opt_level.cuh"

namespace hpc::elementwise {

// max(x, 0). NaN propagates. `output` may be `input`.
template <Float T, OptLevel Level = OptLevel::Best>
void relu(const T* input, T* output, size_t n, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
