// Polynomials too small for a pass.
#pragma once

#include "backends/cuda/ring/arithmetic.cuh"
#include "backends/ring_threads.hpp"

namespace lux::cuda {

template <class Arithmetic, bool Inverse>
__global__ void small_kernel(RingTables tables, bool natural, const uint64_t* input, uint64_t* output,
                             size_t count) {
  __shared__ uint64_t words[kSmallWords];
  transform_small<Arithmetic, Inverse>(tables, natural, input, output, count,
                                       size_t{blockIdx.x} * kSmallWords + threadIdx.x, words,
                                       [] { __syncthreads(); });
}

}  // namespace lux::cuda
