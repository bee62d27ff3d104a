#pragma once

#include <cstddef>

#include "common/cuda_check.cuh"

namespace hpc {

// Where a function gets its working memory. This one uses the device's current stream-ordered pool; derive
// from it to use another. Each block is released before the function returns, with its work still queued.
class Allocator {
 public:
  virtual ~Allocator() = default;

  // 256-byte aligned, and usable by what is queued on `stream` from now on. An exception reaches the caller.
  virtual void* allocate(size_t bytes, cudaStream_t stream) const {
    void* data = nullptr;
    CUDA_CHECK(cudaMallocAsync(&data, bytes, stream));
    return data;
  }

  virtual void release(void* data, cudaStream_t stream) const noexcept { cudaFreeAsync(data, stream); }
};

}  // namespace hpc
