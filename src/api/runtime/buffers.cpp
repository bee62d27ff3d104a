#include <lux/gpu/runtime.h>

#include <cstdint>
#include <memory>

#include "core/allocation.hpp"
#include "core/route.hpp"

using namespace lux;
using namespace lux::core;

LuxBuffer lux_host_buffer(const void* data, size_t size) { return describe(data, size, LUX_MEMORY_HOST); }

LuxBuffer lux_device_buffer(const void* data, size_t size) { return describe(data, size, LUX_MEMORY_DEVICE); }

LuxBuffer lux_buffer_slice(LuxBuffer buffer, size_t offset, size_t size) {
  if (buffer.data != nullptr && offset <= buffer.size && size <= buffer.size - offset) {
    return slice(buffer, offset, size);
  }
  return describe(nullptr, size, buffer.memory);
}

LuxError lux_buffer_alloc(LuxGPU* gpu, LuxMemory memory, size_t size, LuxBuffer* buffer) {
  return guard(__func__, [&] {
    const auto& queue = queue_of(gpu, nullptr);
    not_null(buffer, "buffer");
    require(memory >= LUX_MEMORY_HOST && memory <= LUX_MEMORY_DEVICE, "memory ", memory,
            " is not a LuxMemory");
    if (byte_size(size, 1, "size") == 0) {
      *buffer = describe(nullptr, 0, memory);
      return;
    }
    auto allocation =
        std::make_unique<LuxAllocation>(memory == LUX_MEMORY_HOST ? cpu_queue() : queue, memory, size);
    allocation->queue()->sync();  // Other streams may use it from here on.
    *buffer = allocation.release()->buffer();
  });
}

void lux_buffer_free(LuxBuffer* buffer) {
  if (buffer == nullptr || !buffer->owns_allocation) return;
  const std::unique_ptr<LuxAllocation> allocation(buffer->allocation);
  *buffer = {};
  guard(__func__, [&] { allocation->queue()->sync_with_streams(); });
}

LuxError lux_buffer_copy(LuxGPU* gpu, LuxBuffer destination, LuxBuffer source, LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    source = checked_buffer(queue, source, byte_size(source.size, 1, "source.size"), "source");
    destination = checked_buffer(queue, destination, source.size, "destination");
    if (source.size == 0 || destination.data == source.data) return;
    require(!overlap(destination, source), "destination overlaps source");
    check(queue.backend().runtime().copy(queue.handle(), destination, source));
  });
}

LuxError lux_gpu_memory_usage(LuxGPU* gpu, LuxMemoryUsage* usage) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, nullptr);
    check(queue.backend().runtime().memory_usage(queue.handle(), &not_null(usage, "usage")));
  });
}

LuxError lux_gpu_set_cache_limit(LuxGPU* gpu, uint64_t bytes) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, nullptr);
    check(queue.backend().runtime().set_cache_limit(queue.handle(), bytes));
  });
}
