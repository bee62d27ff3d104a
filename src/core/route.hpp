// The steps that all compute calls share: checking buffers, and picking the backend.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <initializer_list>
#include <memory>

#include "common/buffer.hpp"
#include "core/context.hpp"
#include "core/messages.hpp"

namespace lux::core {

// count * item_size, which must fit in an address range. `name` is the count's.
size_t byte_size(size_t count, size_t item_size, const char* name);

// The queue of `stream`, which must be on the context's device, or with NULL the context's own.
const std::shared_ptr<Queue>& queue_of(LuxGPU* gpu, LuxStream* stream);

// The first `size` bytes of the argument `name`, once it is known to hold them and to be usable on `queue`.
LuxBuffer checked_buffer(const Queue& queue, const LuxBuffer& buffer, size_t size, const char* name);
// The same, for a call that takes only host memory.
LuxBuffer checked_host_buffer(const LuxBuffer& buffer, size_t size, const char* name);

// Zeroes `count` verdicts after a failed call, if the buffer can be trusted to hold them.
void clear_verdicts(LuxGPU* gpu, LuxStream* stream, const LuxBuffer& buffer, size_t count,
                    size_t item_size) noexcept;

// guard(), for a call that gives a byte for each of `count` verdicts.
template <class Body>
LuxError guard_verdicts(const char* function, LuxGPU* gpu, LuxStream* stream, const LuxBuffer& verdicts,
                        size_t count, const Body& body) {
  const LuxError status = guard(function, body);
  if (status != LUX_OK) clear_verdicts(gpu, stream, verdicts, count, 1);
  return status;
}

// Where one call runs. The references live as long as the context and the stream.
struct Route {
  const LuxBackendPlugin& table;
  const std::shared_ptr<Queue>& queue;

  LuxQueue* handle() const { return queue->handle(); }
};

// Throws LUX_ERROR_NOT_SUPPORTED unless the backend has the operation.
void require_support(const LuxBackendPlugin& table, LuxOperation operation);

// Runs on `queue`, if it has the operation.
Route route_to(LuxGPU& gpu, const std::shared_ptr<Queue>& queue, LuxOperation operation);

// Runs where the caller asked, except that AUTO moves a call on host memory to the CPU if the GPU lacks it,
// if seconds(route) is smaller there, or until the GPU would have saved such calls the time of its compiler.
template <class Seconds>
Route route(LuxGPU* gpu, LuxStream* stream, LuxOperation operation, std::initializer_list<LuxBuffer> buffers,
            const Seconds& seconds) {
  // For each caller, since an operation's calls have different kernels. Infinite once the GPU has run it.
  static constinit std::array<std::atomic<double>, 32> all_forgone{};
  std::atomic<double>& forgone = all_forgone.at(operation);
  const std::shared_ptr<Queue>& asked = queue_of(gpu, stream);
  const Backend& backend = asked->backend();
  const bool movable = gpu->binding().automatic && stream == nullptr && backend.id() != LUX_BACKEND_CPU &&
                       std::ranges::none_of(buffers, on_device);
  if (movable) {
    const std::shared_ptr<Queue>& cpu = cpu_queue();
    if (!backend.supports(operation)) return route_to(*gpu, cpu, operation);
    const double saved = seconds(Route{cpu->backend().table(), cpu}) - seconds(Route{backend.table(), asked});
    const bool pays = saved > 0 && (forgone += saved) >= backend.start_seconds(operation);
    if (!pays) return route_to(*gpu, cpu, operation);
  }
  if (backend.id() != LUX_BACKEND_CPU && forgone != INFINITY) forgone = INFINITY;
  return route_to(*gpu, asked, operation);
}

}  // namespace lux::core
