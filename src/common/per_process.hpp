// State that survives fork() and exit().
#pragma once

#include <atomic>
#include <memory>

#include "common/fork.hpp"

namespace lux {

// The value in `slot`, made by `make` if there is none. It takes no lock, which a fork could leave held;
// threads that race each make one, and all but the first are dropped.
template <class T, class Make>
T& lazily(std::atomic<T*>& slot, const Make& make) {
  T* present = slot.load(std::memory_order_acquire);
  if (present != nullptr) return *present;
  std::unique_ptr<T> made = make();
  return slot.compare_exchange_strong(present, made.get()) ? *made.release() : *present;
}

// The process's one T. It is never destroyed, so calls work during exit. A forked child makes a new one,
// since the parent's threads are gone and their locks may be held.
template <class T>
T& per_process() {
  static constinit std::atomic<T*> instance{nullptr};
  return lazily(instance, [] {
    after_fork([] { instance = nullptr; });
    return std::make_unique<T>();
  });
}

}  // namespace lux
