// Every hpc:: function throws std::invalid_argument for a null pointer, a size below 1 or an unsupported
// combination, before it queues anything, and std::runtime_error when CUDA fails.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace hpc {

// The failure that a caller can recover from, by freeing device memory.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

inline void cuda_check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  const std::string message = std::string(call) + " failed: " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw std::runtime_error(message);
}

}  // namespace detail
}  // namespace hpc

#define CUDA_CHECK(call) ::hpc::detail::cuda_check((call), #call)
// After a kernel launch.
#define CUDA_CHECK_LAST() ::hpc::detail::cuda_check(cudaGetLastError(), "a kernel launch")
