#include "core/context.hpp"

#include "common/error.hpp"
#include "core/settings.hpp"

namespace {

struct ThreadRun {
  const LuxGPU* gpu;
  LuxBackend backend;
};
thread_local ThreadRun thread_run{};

}  // namespace

LuxGPU::LuxGPU(LuxBackend requested, int device) {
  lux::core::check_settings();
  const lux::core::Choice choice = lux::core::choose_backend(requested);
  try {
    bind(choice, device);
  } catch (const lux::Error&) {
    // The GPU that AUTO picked may be full, or another process's alone.
    if (!choice.automatic || device != 0) throw;
    bind({lux::core::Backend::get(LUX_BACKEND_CPU), true}, 0);
  }
}

void LuxGPU::set_backend(LuxBackend requested) {
  const lux::core::Choice choice = lux::core::choose_backend(requested);
  const std::scoped_lock lock(mutex_);
  const lux::core::Queue& present = *binding().queue;
  bind(choice, &present.backend() == &choice.backend ? present.device() : 0);
}

void LuxGPU::bind(const lux::core::Choice& choice, int device) {
  choice.backend.require_device(device);
  std::shared_ptr<lux::core::Queue> queue;
  for (const auto& known : bindings_) {
    if (&known->queue->backend() != &choice.backend || known->queue->device() != device) continue;
    if (known->automatic == choice.automatic) {
      binding_ = known.get();
      return;
    }
    queue = known->queue;
  }
  if (!queue) queue = std::make_shared<lux::core::Queue>(choice.backend, device);
  binding_ = bindings_.emplace_back(std::make_unique<Binding>(Binding{queue, choice.automatic})).get();
}

void LuxGPU::record_run(LuxBackend backend) {
  thread_run = {this, backend};
  if (last_run_.load(std::memory_order_relaxed) != backend) last_run_ = backend;
}

LuxBackend LuxGPU::last_run() const {
  // A new context can have the address of a destroyed one.
  const LuxBackend any_thread = last_run_;
  return thread_run.gpu == this && any_thread != LUX_BACKEND_AUTO ? thread_run.backend : any_thread;
}
