// In each function -inf has probability 0, and a row that holds NaN, +inf or nothing but -inf becomes NaN.
// `output` may be `input`.
#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::reduction {

enum class SoftmaxOpt {
  Naive,          // two passes of global atomics find the maximum and the sum
  WarpShuffle,    // a warp for each row
  OnlineSoftmax,  // a block for each row, and one pass for both totals
  Fused,          // the same with 16-byte accesses, and the row kept in L2 until it is written
  Best
};

// Of each row of [batch, seq_len].
template <Float T, SoftmaxOpt Opt = SoftmaxOpt::Best>
void softmax(const T* input, T* output, int batch, int seq_len, cudaStream_t stream = nullptr,
             const Allocator& allocator = {});

// The Best level, along any axis.
template <Float T>
void softmax(const T* input, T* output, Axis axis, cudaStream_t stream = nullptr,
             const Allocator& allocator = {});

template <Float T>
void log_softmax(const T* input, T* output, Axis axis, cudaStream_t stream = nullptr,
                 const Allocator& allocator = {});

}  // namespace hpc::reduction
