#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::reduction {

template <Float T>
struct Norm {
  bool centered;   // layer norm, and not RMS norm
  const T* gamma;  // null for ones
  const T* beta;   // null for zeros, and always null in an RMS norm
  float eps;
};

// What layer_norm() and rms_norm() do, with optional parameters. `output` may be `input`.
template <Float T>
void normalize(const Norm<T>& norm, const T* input, T* output, int64_t batch, int64_t hidden_size,
               cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::reduction
