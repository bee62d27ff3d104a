// The CUDA plugin's runtime table.
#include "backends/cuda/runtime/pipeline.hpp"

struct LuxMarker {
  lux::cuda::Device& device;
  cudaEvent_t event;
};

namespace lux::cuda {
namespace {

void device_count(int* count) { *count = Device::count(); }

void device_info(int index, LuxDeviceInfo* info) {
  const Device& device = Device::get(index);
  const DeviceScope scope(device);
  const cudaDeviceProp& properties = device.properties();
  size_t available = 0, total = 0;
  check(cudaMemGetInfo(&available, &total), "query the device's memory");
  info->name = properties.name;
  info->vendor = "NVIDIA";
  info->memory_total = total;
  info->memory_available = available;
  info->is_discrete = properties.integrated == 0;
  info->is_unified_memory = properties.integrated != 0;
  info->compute_units = properties.multiProcessorCount;
  info->max_workgroup_size = properties.maxThreadsPerBlock;
}

void queue_wrap(int index, void* native, LuxQueue** queue) {
  Device& device = Device::get(index);
  const DeviceScope scope(device);
  auto* stream = static_cast<cudaStream_t>(native);
  require(stream != cudaStreamPerThread,
          "native_stream is cudaStreamPerThread, which differs between threads");
  int owner = device.ordinal();
  // The query is not allowed during a capture.
  if (!is_capturing(stream)) check(cudaStreamGetDevice(stream, &owner), "query the stream");
  require(owner == device.ordinal(), "native_stream belongs to another device");
  *queue = new LuxQueue{device, stream, true};
}

// The stream is ordered with CUDA's default one, so the caller's cudaMemcpy() on our buffers does not race.
void queue_create(int index, LuxQueue** queue) {
  auto made = std::make_unique<LuxQueue>(LuxQueue{Device::get(index), nullptr, false});
  const DeviceScope scope(made->device);
  check(cudaStreamCreate(&made->stream), "create a stream");
  *queue = made.release();
}

void* queue_native(LuxQueue* queue) { return queue->stream; }

void queue_sync(LuxQueue& queue) {
  synchronize(queue.stream);
  trim_cache(queue.device);
}

void queue_destroy(LuxQueue& queue) {
  const std::unique_ptr<LuxQueue> owned(&queue);
  if (queue.borrowed) return;
  const std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream(queue.stream, cudaStreamDestroy);
  queue_sync(queue);
}

void allocate_any(LuxQueue& queue, LuxMemory memory, size_t size, void** data) {
  if (memory == LUX_MEMORY_DEVICE) {
    *data = allocate(queue.device, queue.stream, size);
  } else {
    check(cudaHostAlloc(data, size, cudaHostAllocPortable), "allocate pinned memory");
  }
}

void release_any(LuxQueue& queue, LuxMemory memory, size_t size, void* data) {
  if (memory == LUX_MEMORY_DEVICE) {
    // The caller may never wait again, and other processes cannot use what the pool holds.
    const LuxMemoryUsage usage = memory_usage(queue.device);
    release(queue.device, queue.stream, data);
    if (usage.cached + size > usage.cache_limit && !is_capturing(queue.stream)) queue_sync(queue);
  } else {
    check(cudaFreeHost(data), "free pinned memory");
  }
}

void check_device_memory(LuxQueue& queue, const void* data, size_t size) {
  for (const size_t offset : {size_t{0}, size - 1}) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, static_cast<const uint8_t*>(data) + offset),
          "query a pointer");
    if (attributes.type == cudaMemoryTypeManaged) continue;
    require(attributes.type == cudaMemoryTypeDevice, "byte ", offset, " is not in CUDA device memory");
    require(attributes.device == queue.device.ordinal(), "it is the memory of another device");
  }
}

void zero(LuxQueue& queue, void* data, size_t size) {
  check(cudaMemsetAsync(data, 0, size, queue.stream), "zero device memory");
}

void report_usage(LuxQueue& queue, LuxMemoryUsage* usage) { *usage = memory_usage(queue.device); }

void limit_cache(LuxQueue& queue, uint64_t bytes) {
  synchronize(queue.stream);  // Memory that was freed on it can be released only now.
  set_cache_limit(queue.device, bytes);
}

void marker_create(LuxQueue& queue, LuxMarker** marker) {
  auto made = std::make_unique<LuxMarker>(LuxMarker{queue.device, nullptr});
  check(cudaEventCreate(&made->event), "create an event");
  *marker = made.release();
}

void marker_destroy(LuxMarker* marker) {
  const std::unique_ptr<LuxMarker> owned(marker);
  const DeviceScope scope(marker->device);
  check(cudaEventDestroy(marker->event), "destroy an event");
}

void marker_record(LuxMarker* marker, LuxQueue* queue) {
  const DeviceScope scope(marker->device);
  check(cudaEventRecord(marker->event, queue->stream), "record an event");
}

void marker_wait(LuxMarker* marker, LuxQueue* queue) {
  const DeviceScope scope(marker->device);
  check(queue != nullptr ? cudaStreamWaitEvent(queue->stream, marker->event)
                         : cudaEventSynchronize(marker->event),
        "wait for an event");
}

void marker_elapsed(LuxMarker* start, LuxMarker* end, float* milliseconds) {
  const DeviceScope scope(start->device);
  check(cudaEventElapsedTime(milliseconds, start->event, end->event), "time two events");
}

}  // namespace

extern const LuxLoaderOps loader_ops;
extern const LuxRuntimeOps runtime_ops{
    .size = sizeof(LuxRuntimeOps),
    .device_count = entry<device_count>,
    .device_info = entry<device_info>,
    .queue_create = entry<queue_create>,
    .queue_wrap = entry<queue_wrap>,
    .queue_native = queue_native,
    .queue_destroy = queue_entry<queue_destroy>,
    .queue_sync = queue_entry<queue_sync>,
    .allocate = queue_entry<allocate_any>,
    .release = queue_entry<release_any>,
    .check_device_memory = queue_entry<check_device_memory>,
    .copy = queue_entry<copy>,
    .zero = queue_entry<zero>,
    .memory_usage = queue_entry<report_usage>,
    .set_cache_limit = queue_entry<limit_cache>,
    .marker_create = queue_entry<marker_create>,
    .marker_destroy = entry<marker_destroy>,
    .marker_record = entry<marker_record>,
    .marker_wait = entry<marker_wait>,
    .marker_elapsed = entry<marker_elapsed>,
    .is_software = nullptr,
    .loader = &loader_ops,
    .gather = nullptr,
    .start_seconds = nullptr,
};

}  // namespace lux::cuda
