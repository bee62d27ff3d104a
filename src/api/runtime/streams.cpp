#include <lux/gpu/runtime.h>

#include <memory>

#include "core/route.hpp"

using namespace lux::core;

namespace {

template <class... Native>
LuxStream* make_stream(const char* function, LuxGPU* gpu, Native... native) {
  return guard_value<LuxStream*>(function, nullptr, [&] {
    Queue& own = *queue_of(gpu, nullptr);
    const auto queue = std::make_shared<Queue>(own.backend(), own.device(), native...);
    own.adopt(queue);
    return new LuxStream{queue};
  });
}

}  // namespace

LuxStream* lux_stream_create(LuxGPU* gpu) { return make_stream(__func__, gpu); }
LuxStream* lux_stream_wrap(LuxGPU* gpu, void* native_stream) {
  return make_stream(__func__, gpu, native_stream);
}

void lux_stream_destroy(LuxStream* stream) {
  if (stream != nullptr) guard(__func__, [&] { stream->queue->retire(); });
  delete stream;
}

LuxError lux_stream_sync(LuxStream* stream) {
  return guard(__func__, [&] { not_null(stream, "stream").queue->sync(); });
}

void* lux_stream_native(LuxGPU* gpu, LuxStream* stream) {
  return guard_value<void*>(__func__, nullptr, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const auto native = queue.backend().runtime().queue_native;
    return native != nullptr ? native(queue.handle()) : nullptr;
  });
}
