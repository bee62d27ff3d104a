#include "core/context.hpp"

#include <utility>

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
  present_ = &binding_for(lux::core::choose_backend(requested), device);
}

LuxGPU::~LuxGPU() {
  delete tickets_.load();
  for (const Binding* known = newest_; known != nullptr;) delete std::exchange(known, known->older);
}

const LuxGPU::Binding& LuxGPU::binding() const {
  const Binding& present = *present_;
  return present.automatic && !present.queue->backend().available() ? auto_on_cpu_ : present;
}

void LuxGPU::set_backend(LuxBackend requested) {
  const lux::core::Choice choice = lux::core::choose_backend(requested);
  const std::scoped_lock lock(mutex_);
  const lux::core::Queue& present = *binding().queue;
  present_ = &binding_for(choice, &present.backend() == &choice.backend ? present.device() : 0);
}

void LuxGPU::sync() const {
  const auto& present = binding().queue;
  present->sync_with_streams();
  for (const Binding* known = newest_; known != nullptr; known = known->older) {
    if (known->queue != present && known->queue->backend().available()) known->queue->sync_with_streams();
  }
}

const LuxGPU::Binding& LuxGPU::binding_for(const lux::core::Choice& choice, int device) {
  choice.backend.require_device(device);
  std::shared_ptr<lux::core::Queue> queue;
  for (const Binding* known = newest_; known != nullptr; known = known->older) {
    if (&known->queue->backend() != &choice.backend || known->queue->device() != device) continue;
    if (known->automatic == choice.automatic) return *known;
    queue = known->queue;
  }
  try {
    if (!queue) queue = std::make_shared<lux::core::Queue>(choice.backend, device);
  } catch (const lux::Error& error) {
    // The GPU that AUTO picked may be full, or another process's alone.
    if (!choice.automatic || device != 0 || error.code() == LUX_ERROR_INVALID_ARGUMENT) throw;
    return auto_on_cpu_;
  }
  return *(newest_ = new Binding{queue, choice.automatic, newest_});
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
