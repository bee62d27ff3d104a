#pragma once

#include <cstddef>

#include "common/cuda_check.cuh"

namespace hpc {

// Where a function gets its working memory. This one uses a stream-ordered pool of the library's, on the
// current device; derive from it to use another. Each block is released before the function returns, with its
// work still queued.
class Allocator {
 public:
  static constexpr size_t kKeptBytes = size_t{512} << 20;  // the most that the pool keeps while idle

  virtual ~Allocator() = default;

  // 256-byte aligned, and usable by what is queued on `stream` from now on. An exception reaches the caller,
  // unless it is OutOfMemory and the function has a way that needs less.
  virtual void* allocate(size_t bytes, cudaStream_t stream) const;

  virtual void release(void* data, cudaStream_t stream) const noexcept { cudaFreeAsync(data, stream); }
};

}  // namespace hpc
