#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "core/queue.hpp"

struct LuxGPU {
 public:
  // What a call works with, whatever another thread does to the context meanwhile.
  struct Binding {
    std::shared_ptr<lux::core::Queue> queue;
    bool automatic;
  };

  LuxGPU(LuxBackend requested, int device);

  // Takes no lock, so a forked child can use it. The reference lives as long as the context.
  const Binding& binding() const { return *binding_; }
  void set_backend(LuxBackend requested);

  void record_run(LuxBackend backend);
  LuxBackend last_run() const;

 private:
  void bind(const lux::core::Choice& choice, int device);

  std::mutex mutex_;
  std::vector<std::unique_ptr<Binding>> bindings_;  // one for each backend, device and mode used so far
  std::atomic<const Binding*> binding_{nullptr};
  std::atomic<LuxBackend> last_run_{LUX_BACKEND_AUTO};
};
