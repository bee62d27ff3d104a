// The one source of device memory: a stream-ordered pool, which is safe under graph capture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "backends/cuda/runtime/device.hpp"

namespace lux::cuda {

// 256-byte aligned. Throws LUX_ERROR_OUT_OF_MEMORY.
void* allocate(Device& device, cudaStream_t stream, size_t size);
void release(Device& device, cudaStream_t stream, void* data) noexcept;

// A copy of host data, outside the pool, for the life of the process. It is ready for any stream on return.
const void* upload_table(const void* data, size_t size);

LuxMemoryUsage memory_usage(Device& device);
void set_cache_limit(Device& device, uint64_t bytes);
// Gives back what the pool holds beyond its live memory and its cache limit. Call it after a synchronisation.
void trim_cache(Device& device);

// Uninitialised working memory for what is queued on `stream` during its lifetime.
template <class T>
class Scratch {
 public:
  Scratch(Device& device, cudaStream_t stream, size_t count)
      : device_(device),
        stream_(stream),
        data_(count != 0 ? allocate(device, stream, count * sizeof(T)) : nullptr) {}
  Scratch(Scratch&& other) noexcept
      : device_(other.device_), stream_(other.stream_), data_(std::exchange(other.data_, nullptr)) {}
  ~Scratch() {
    if (data_ != nullptr) release(device_, stream_, data_);
  }

  T* data() const { return static_cast<T*>(data_); }

 private:
  Device& device_;
  cudaStream_t stream_;
  void* data_;
};

}  // namespace lux::cuda
