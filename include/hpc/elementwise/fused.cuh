// Activations with their neighbouring step, in one pass and rounded once. `output` may be an input of its
// size.
#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

// gate * sigmoid(gate) * up.
template <Float T>
void swiglu(const T* gate, const T* up, T* output, size_t n, cudaStream_t stream = nullptr);

// gelu(input + bias) in the tanh form, where `bias` is one row of `cols` elements.
template <Float T>
void bias_gelu(const T* input, const T* bias, T* output, int64_t rows, int64_t cols,
               cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
