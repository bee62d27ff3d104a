#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

// Integers take the first three, and wrap. Gelu is the tanh form.
enum class Unary { Neg, Abs, Relu, Exp, Log, Sqrt, Tanh, Sigmoid, Gelu };

// NaN propagates. `output` may be `input`.
template <Number T>
void unary(Unary op, const T* input, T* output, int64_t n, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
