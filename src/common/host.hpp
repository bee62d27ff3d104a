// The core's services, as the core and the backends use them.
#pragma once

#include <lux/gpu/backend_plugin.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

namespace lux {

// Defined by the core, and again in each plugin, which gets it from lux_gpu_backend_init().
const LuxHostServices& host();

inline size_t thread_count() { return host().thread_count(); }

constexpr size_t divide_up(size_t a, size_t b) { return a / b + (a % b != 0 ? 1 : 0); }
constexpr size_t round_up(size_t a, size_t multiple) { return divide_up(a, multiple) * multiple; }

template <class T>
void lower_to(std::atomic<T>& least, std::type_identity_t<T> value) {
  for (T known = least; value < known && !least.compare_exchange_weak(known, value);) {
  }
}

// Runs body(i) for each i below `count`, roughly in order, on whichever threads are free. The tasks
// must not wait for each other. After an exception the rest are skipped, and the first one is rethrown.
template <class Body>
void parallel_for(size_t count, const Body& body) {
  if (count == 1) return body(size_t{0});
  struct State {
    const Body& body;
    std::atomic<bool> failed{false};
    std::exception_ptr error{};
  } state{body};
  const auto task = [](void* opaque, size_t index) {
    auto& shared = *static_cast<State*>(opaque);
    try {
      if (!shared.failed.load(std::memory_order_relaxed)) shared.body(index);
    } catch (...) {
      if (!shared.failed.exchange(true)) shared.error = std::current_exception();
    }
  };
  host().parallel_for(count, task, &state);
  if (state.error) std::rethrow_exception(state.error);
}

// Runs body(begin, end) over [0, count), in a few ranges a thread whose lengths are multiples of `grain`.
// A grain should be worth a thread's wake-up: some tens of microseconds.
template <class Body>
void parallel_ranges(size_t count, size_t grain, const Body& body) {
  constexpr size_t kRangesPerThread = 8;
  const size_t threads = count > grain ? thread_count() : 1;
  if (threads == 1) return body(size_t{0}, count);
  const size_t step = round_up(divide_up(count, threads * kRangesPerThread), grain);
  parallel_for(divide_up(count, step), [&](size_t i) { body(i * step, std::min(count, (i + 1) * step)); });
}

}  // namespace lux
