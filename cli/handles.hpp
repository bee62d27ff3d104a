// Owners for the C API's objects, and its failures as exceptions.
#pragma once

#include <lux/gpu/runtime.h>

#include <memory>
#include <stdexcept>

namespace lux::cli {

inline void check(LuxGPU* gpu, LuxError status) {
  if (status != LUX_OK) throw std::runtime_error(lux_gpu_error(gpu));
}

using Tensor = std::shared_ptr<LuxTensor>;

inline Tensor own(LuxGPU* gpu, LuxTensor* tensor) {
  if (tensor == nullptr) throw std::runtime_error(lux_gpu_error(gpu));
  return {tensor, lux_tensor_destroy};
}

using Buffer = std::shared_ptr<LuxBuffer>;

inline Buffer allocate(LuxGPU* gpu, LuxMemory memory, size_t size) {
  Buffer buffer(new LuxBuffer{}, [](LuxBuffer* owned) {
    lux_buffer_free(owned);
    delete owned;
  });
  check(gpu, lux_buffer_alloc(gpu, memory, size, buffer.get()));
  return buffer;
}

inline Buffer upload(LuxGPU* gpu, const void* data, size_t size) {
  Buffer buffer = allocate(gpu, LUX_MEMORY_DEVICE, size);
  check(gpu, lux_buffer_copy(gpu, *buffer, lux_host_buffer(data, size), nullptr));
  return buffer;
}

}  // namespace lux::cli
