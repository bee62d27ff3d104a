#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

template <Word T>
void fill(T value, T* output, int64_t n, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
