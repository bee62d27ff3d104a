#pragma once

#include <cstddef>

namespace lux::cuda {

// In a grid of one dimension.
__device__ __forceinline__ size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

}  // namespace lux::cuda
