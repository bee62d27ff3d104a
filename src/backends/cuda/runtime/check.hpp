#pragma once

#include <cuda_runtime.h>

#include "common/error.hpp"

namespace lux::cuda {

// `action` completes "could not ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  fail(status == cudaErrorMemoryAllocation ? LUX_ERROR_OUT_OF_MEMORY : LUX_ERROR_KERNEL_FAILED,
       "CUDA could not ", action, ": ", cudaGetErrorString(status));
}

inline void check_launch() { check(cudaGetLastError(), "launch a kernel"); }

}  // namespace lux::cuda
