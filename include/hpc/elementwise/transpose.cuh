#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

// output[k, ..., j, i] = input[i, j, ..., k]. `shape` is the input's, of at least two dimensions. The arrays
// may not overlap.
template <Word T>
void reverse_axes(const T* input, T* output, const Shape& shape, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
