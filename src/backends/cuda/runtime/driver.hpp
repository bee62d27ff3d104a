// The driver's own calls. The plugin does not link the driver, so that it loads without one and can say so.
#pragma once

#include <cudaTypedefs.h>

#include "backends/cuda/runtime/check.hpp"

namespace lux::cuda {

// `Function` is the type that `name` had in CUDA 12.4.
template <class Function>
Function driver_function(const char* name) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, 12040, cudaEnableDefault),
        "find a driver function");
  if (function == nullptr) fail(LUX_ERROR_BACKEND_NOT_AVAILABLE, "the NVIDIA driver lacks ", name);
  return reinterpret_cast<Function>(function);
}

inline void check_driver(CUresult status, const char* action) {
  check(static_cast<cudaError_t>(status), action);  // The two sets of codes agree.
}

}  // namespace lux::cuda
