// In both functions -inf has probability 0, and a row that holds NaN, +inf or nothing but -inf becomes NaN.
// `output` may be `input`.
#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::reduction {

template <Float T>
void softmax(const T* input, T* output, Axis axis, cudaStream_t stream = nullptr,
             const Allocator& allocator = {});

template <Float T>
void log_softmax(const T* input, T* output, Axis axis, cudaStream_t stream = nullptr,
                 const Allocator& allocator = {});

}  // namespace hpc::reduction
