#pragma once

#include "elementwise/opt_level.cuh"

namespace hpc::elementwise {

// 1 / (1 + e^-x). NaN propagates. `output` may be `input`.
template <Float T, OptLevel Level = OptLevel::Best>
void sigmoid(const T* input, T* output, size_t n, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
