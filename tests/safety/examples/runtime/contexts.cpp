#include <lux/gpu/runtime.h>
#include "safety/example.hpp"

namespace lux::test {
namespace {

LuxBackend some_backend(Call& c) { return c.choice(lux_gpu_backend(c.context())); }
LuxGPU* new_context(Call& c) { return lux_gpu_create_with_backend(lux_gpu_backend(c.context())); }
LuxStream* new_stream(Call& c) { return c.own(lux_stream_create(c.context()), lux_stream_destroy); }

LuxEvent* recorded_event(Call& c) {
  LuxEvent* const event = c.own(lux_event_create(c.context()), lux_event_destroy);
  must(lux_event_record(event, nullptr));
  return event;
}

template <class Result>
void of_nothing(Call& c, Result (*function)()) {
  c(function);
}

template <class Result>
void of_backend(Call& c, Result (*function)(LuxBackend)) {
  c(function, some_backend(c));
}

template <class Result>
void of_context(Call& c, Result (*function)(LuxGPU*)) {
  c(function, c.gpu());
}

// What the thread or the context did last.
template <class Result, class... Gpu>
void of_history(Call& c, Result (*function)(Gpu...)) {
  c(function, static_cast<Gpu>(c.gpu())...);
  c.forget_result();
}

void described(Call& c, LuxBuffer (*function)(const void*, size_t)) {
  c(function, c.read(c.random(8)), c.number<size_t>(8));
}

LUX_EXAMPLE_LIKE(of_nothing, lux_gpu_create, 0)
LUX_EXAMPLE_LIKE(of_nothing, lux_backend_count, 0)
LUX_EXAMPLE_LIKE(of_nothing, lux_gpu_version, 0)
LUX_EXAMPLE_LIKE(of_nothing, lux_cpu_level, 0)
LUX_EXAMPLE_LIKE(of_nothing, lux_cpu_threads, 0)
LUX_EXAMPLE_LIKE(of_backend, lux_gpu_create_with_backend, 0)
LUX_EXAMPLE_LIKE(of_backend, lux_backend_available, 0)
LUX_EXAMPLE_LIKE(of_backend, lux_backend_name, 0)
LUX_EXAMPLE_LIKE(of_backend, lux_device_count, 0)
LUX_EXAMPLE_LIKE(of_context, lux_gpu_backend, 0)
LUX_EXAMPLE_LIKE(of_context, lux_gpu_backend_name, 0)
LUX_EXAMPLE_LIKE(of_context, lux_gpu_sync, 0)
LUX_EXAMPLE_LIKE(of_context, lux_stream_create, 0)
LUX_EXAMPLE_LIKE(of_context, lux_event_create, 0)
LUX_EXAMPLE_LIKE(of_history, lux_gpu_error, 0)
LUX_EXAMPLE_LIKE(of_history, lux_gpu_last_backend, 0)
LUX_EXAMPLE_LIKE(of_history, lux_last_message, 0)
LUX_EXAMPLE_LIKE(described, lux_host_buffer, 0)
LUX_EXAMPLE_LIKE(described, lux_device_buffer, 0)

LUX_EXAMPLE(lux_last_failure, 0) {
  c(+[] { return static_cast<int>(lux_last_failure()); });
}
LUX_EXAMPLE(lux_gpu_create_with_device, 0) { c(lux_gpu_create_with_device, some_backend(c), c.number(0)); }
LUX_EXAMPLE(lux_gpu_destroy, 0) { c(lux_gpu_destroy, c.given(new_context(c), lux_gpu_destroy)); }
LUX_EXAMPLE(lux_gpu_set_backend, 0) {
  c(lux_gpu_set_backend, c.object(c.own(new_context(c), lux_gpu_destroy)), some_backend(c));
}
LUX_EXAMPLE(lux_gpu_device_info, 0) { c(lux_gpu_device_info, c.gpu(), c.pointer_to(LuxDeviceInfo{})); }
LUX_EXAMPLE(lux_device_info, 0) {
  c(lux_device_info, some_backend(c), c.number(0), c.pointer_to(LuxDeviceInfo{}));
}
LUX_EXAMPLE(lux_call_name, 0) { c(lux_call_name, c.number<size_t>(3)); }
LUX_EXAMPLE(lux_backend_supports, 0) { c(lux_backend_supports, some_backend(c), c.text(lux_call_name(0))); }

// These settings hold for the whole process, so they stay as they are.
LUX_EXAMPLE(lux_cpu_level_name, 0) { c(lux_cpu_level_name, c.choice(LUX_CPU_AVX2)); }
LUX_EXAMPLE(lux_cpu_set_max_level, 0) { c(lux_cpu_set_max_level, c.fixed(lux_cpu_level())); }
LUX_EXAMPLE(lux_cpu_set_max_threads, 0) { c(lux_cpu_set_max_threads, c.among(0, {-1, INT_MIN, INT_MAX})); }
LUX_EXAMPLE(lux_gpu_memory_usage, 0) { c(lux_gpu_memory_usage, c.gpu(), c.pointer_to(LuxMemoryUsage{})); }
LUX_EXAMPLE(lux_gpu_set_cache_limit, 0) {
  LuxMemoryUsage usage{};
  must(lux_gpu_memory_usage(c.context(), &usage));
  c(lux_gpu_set_cache_limit, c.gpu(), c.number(usage.cache_limit));
  must(lux_gpu_set_cache_limit(c.context(), usage.cache_limit));
}

LUX_EXAMPLE(lux_buffer_slice, 0) {
  c(lux_buffer_slice, c.in(c.random(64)), c.number<size_t>(8), c.number<size_t>(16));
}
LUX_EXAMPLE(lux_buffer_alloc, 0) {
  LuxBuffer made{};
  c(lux_buffer_alloc, c.gpu(), c.choice(c.pick({LUX_MEMORY_DEVICE, LUX_MEMORY_PINNED, LUX_MEMORY_HOST})),
    c.among<size_t>(100, {0, size_t{1} << 50, SIZE_MAX / 2, SIZE_MAX / 2 + 1, SIZE_MAX - 100, SIZE_MAX}),
    c.object(&made));
  lux_buffer_free(&made);
}
LUX_EXAMPLE(lux_buffer_free, 0) {
  LuxBuffer made{};
  must(lux_buffer_alloc(c.context(), c.pick({LUX_MEMORY_DEVICE, LUX_MEMORY_PINNED}), 100'000, &made));
  c(lux_buffer_free, c.object(&made));
  lux_buffer_free(&made);
}
LUX_EXAMPLE(lux_buffer_copy, 2048) {
  c(lux_buffer_copy, c.gpu(), c.out(c.n * 1000), c.in(c.random(c.n * 1000)), c.stream());
}

LUX_EXAMPLE(lux_stream_destroy, 0) {
  c(lux_stream_destroy, c.given(lux_stream_create(c.context()), lux_stream_destroy));
}
LUX_EXAMPLE(lux_stream_sync, 0) { c(lux_stream_sync, c.object(new_stream(c))); }
LUX_EXAMPLE(lux_stream_native, 0) { c(lux_stream_native, c.gpu(), c.stream()); }
LUX_EXAMPLE(lux_stream_wrap, 0) {
  c(lux_stream_wrap, c.gpu(), nullptr);
  if (lux_gpu_backend(c.context()) != LUX_BACKEND_CUDA) c.allow_unsupported();
}
LUX_EXAMPLE(lux_event_destroy, 0) {
  c(lux_event_destroy, c.given(lux_event_create(c.context()), lux_event_destroy));
}
LUX_EXAMPLE(lux_event_record, 0) { c(lux_event_record, c.object(recorded_event(c)), c.stream()); }
LUX_EXAMPLE(lux_event_wait, 0) { c(lux_event_wait, c.object(recorded_event(c)), c.stream()); }
LUX_EXAMPLE(lux_event_elapsed, 0) {
  LuxEvent *const start = recorded_event(c), *const end = recorded_event(c);
  c(lux_event_elapsed, c.object(start), c.object(end));
  c.forget_result();
}

}  // namespace
}  // namespace lux::test
