// The CPU's runtime table. Work is done when its call returns, so a queue has no state.
#include <atomic>
#include <chrono>
#include <cstring>

#include "backends/cpu/backend.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/runtime/processor.hpp"
#include "backends/entry.hpp"
#include "common/buffer.hpp"

namespace lux::cpu {
namespace {

using Clock = std::chrono::steady_clock;
using Marker = std::atomic<Clock::time_point>;

Marker& time_of(LuxMarker* marker) { return *reinterpret_cast<Marker*>(marker); }

void device_count(int* count) { *count = 1; }
void device_info(int, LuxDeviceInfo* info) { *info = describe_processor(); }

void queue_create(int, LuxQueue** queue) { *queue = nullptr; }
void already_done(LuxQueue*) {}

void allocate_any(LuxQueue*, LuxMemory, size_t size, void** data) { *data = allocate(size); }
void release_any(LuxQueue*, LuxMemory, size_t size, void* data) { release(data, size); }

void check_device_memory(LuxQueue*, const void*, size_t) {
  fail(LUX_ERROR_INVALID_ARGUMENT, "the cpu backend cannot use the caller's device memory");
}

void copy(LuxQueue*, LuxBuffer destination, LuxBuffer source) {
  parallel_ranges(source.size, size_t{1} << 20, [&](size_t begin, size_t end) {
    std::memcpy(bytes_of(destination) + begin, bytes_of(source) + begin, end - begin);
  });
}

void zero(LuxQueue*, void* data, size_t size) { std::memset(data, 0, size); }
void report_usage(LuxQueue*, LuxMemoryUsage* usage) { *usage = memory_usage(); }
void limit_cache(LuxQueue*, uint64_t bytes) { set_cache_limit(bytes); }

void marker_create(LuxQueue*, LuxMarker** marker) { *marker = reinterpret_cast<LuxMarker*>(new Marker); }
void marker_destroy(LuxMarker* marker) { delete &time_of(marker); }
void marker_record(LuxMarker* marker, LuxQueue*) { time_of(marker) = Clock::now(); }
void marker_wait(LuxMarker*, LuxQueue*) {}

void marker_elapsed(LuxMarker* start, LuxMarker* end, float* milliseconds) {
  *milliseconds =
      std::chrono::duration<float, std::milli>(time_of(end).load() - time_of(start).load()).count();
}

}  // namespace

constinit const LuxRuntimeOps runtime_ops{
    .size = sizeof(LuxRuntimeOps),
    .device_count = entry<device_count>,
    .device_info = entry<device_info>,
    .queue_create = entry<queue_create>,
    .queue_wrap = nullptr,
    .queue_native = nullptr,
    .queue_destroy = entry<already_done>,
    .queue_sync = entry<already_done>,
    .allocate = entry<allocate_any>,
    .release = entry<release_any>,
    .check_device_memory = entry<check_device_memory>,
    .copy = entry<copy>,
    .zero = entry<zero>,
    .memory_usage = entry<report_usage>,
    .set_cache_limit = entry<limit_cache>,
    .marker_create = entry<marker_create>,
    .marker_destroy = entry<marker_destroy>,
    .marker_record = entry<marker_record>,
    .marker_wait = entry<marker_wait>,
    .marker_elapsed = entry<marker_elapsed>,
    .is_software = nullptr,
    .loader = nullptr,
    .gather = nullptr,
    .start_seconds = nullptr,
};

}  // namespace lux::cpu
