#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

// Integers wrap; their division truncates, and x / 0 is 0.
enum class Binary { Add, Sub, Mul, Div };

// Strides count elements, and each operand's last one is 0 or 1. `output` may be an operand of its own shape.
template <Number T>
void binary(Binary op, const T* a, const T* b, T* output, const Broadcast& layout,
            cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
