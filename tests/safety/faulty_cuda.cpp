// With the CUDA plugin's own objects, and the linker's --wrap, this makes a plugin whose CUDA calls fail.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>

#include "safety/faults.hpp"

namespace {

using lux::test::Resource;

bool fails(Resource resource) {
  static const auto ask = reinterpret_cast<decltype(&lux_test_fails)>(dlsym(RTLD_DEFAULT, "lux_test_fails"));
  return ask(resource);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier)
#define LUX_WRAP(name, parameters, body)            \
  extern "C" cudaError_t __real_##name parameters;  \
  extern "C" cudaError_t __wrap_##name parameters { \
    constexpr auto real = __real_##name;            \
    return body;                                    \
  }
#define LUX_REFUSE(name, parameters, arguments) \
  LUX_WRAP(name, parameters, fails(Resource::kDeviceMemory) ? cudaErrorMemoryAllocation : real arguments)
// The work is done, as it may be before a real error.
#define LUX_SPOIL(name, parameters, arguments) \
  LUX_WRAP(name, parameters,                   \
           std::max(real arguments, fails(Resource::kDeviceWork) ? cudaErrorLaunchFailure : cudaSuccess))

LUX_REFUSE(cudaMalloc, (void** data, size_t size), (data, size))
LUX_REFUSE(cudaHostAlloc, (void** data, size_t size, unsigned flags), (data, size, flags))
LUX_REFUSE(cudaMallocFromPoolAsync, (void** data, size_t size, cudaMemPool_t pool, cudaStream_t stream),
           (data, size, pool, stream))
LUX_SPOIL(cudaGetLastError, (), ())
LUX_SPOIL(cudaStreamSynchronize, (cudaStream_t stream), (stream))
LUX_SPOIL(cudaMemcpyAsync,
          (void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream),
          (to, from, size, kind, stream))
// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier)
