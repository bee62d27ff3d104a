#include <lux/gpu.h>

#include <atomic>
#include <memory>

#include "core/route.hpp"

using namespace lux;
using namespace lux::core;

struct LuxEvent {
  std::shared_ptr<Queue> home;  // the own stream of the context that made it
  LuxMarker* marker = nullptr;
  std::atomic<bool> recorded = false;

  const LuxRuntimeOps& runtime() const { return home->backend().runtime(); }

  LuxQueue* handle_of(const LuxStream& stream) const {
    require(stream.queue->shares_device(*home), "stream and event belong to different backends or devices");
    return stream.queue->handle();
  }
};

LuxEvent* lux_event_create(LuxGPU* gpu) {
  return guard_value<LuxEvent*>(__func__, nullptr, [&] {
    auto event = std::make_unique<LuxEvent>();
    event->home = queue_of(gpu, nullptr);
    check(event->runtime().marker_create(event->home->handle(), &event->marker));
    return event.release();
  });
}

void lux_event_destroy(LuxEvent* event) {
  if (event != nullptr && event->home->backend().available()) event->runtime().marker_destroy(event->marker);
  delete event;
}

LuxError lux_event_record(LuxEvent* event, LuxStream* stream) {
  return guard(__func__, [&] {
    not_null(event, "event");
    LuxQueue* queue = stream != nullptr ? event->handle_of(*stream) : event->home->handle();
    check(event->runtime().marker_record(event->marker, queue));
    event->recorded = true;
  });
}

LuxError lux_event_wait(LuxEvent* event, LuxStream* stream) {
  return guard(__func__, [&] {
    require(not_null(event, "event").recorded, "event has not been recorded");
    check(
        event->runtime().marker_wait(event->marker, stream != nullptr ? event->handle_of(*stream) : nullptr));
  });
}

float lux_event_elapsed(LuxEvent* start, LuxEvent* end) {
  return guard_value(__func__, 0.0F, [&] {
    require(not_null(start, "start").recorded, "start has not been recorded");
    require(not_null(end, "end").recorded, "end has not been recorded");
    require(start->home->shares_device(*end->home), "start and end belong to different backends or devices");
    const LuxRuntimeOps& runtime = start->runtime();
    check(runtime.marker_wait(start->marker, nullptr));
    check(runtime.marker_wait(end->marker, nullptr));
    float milliseconds = 0;
    check(runtime.marker_elapsed(start->marker, end->marker, &milliseconds));
    return milliseconds;
  });
}
