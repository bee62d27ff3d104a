#include "core/backend.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "backends/cpu/backend.hpp"
#include "common/per_process.hpp"
#include "core/messages.hpp"
#include "core/plugin_loader.hpp"
#include "core/settings.hpp"
#include "os/os.hpp"

namespace lux::core {
namespace {

std::atomic<unsigned> forks{0};
// The GPU backends may share one driver, so AUTO takes none of them in the child of a process that used any.
std::atomic<bool> has_gpu{false}, parent_had_gpu{false};

[[gnu::constructor]] void count_forks() {
  after_fork([] {
    ++forks;
    parent_had_gpu = has_gpu.load();
  });
}

struct LoadLock : std::mutex {};

LuxBackend backend_from_environment() {
  const std::string name = os::variable("LUX_GPU_BACKEND");
  if (name.empty() || name == backend_name(LUX_BACKEND_AUTO)) return LUX_BACKEND_AUTO;
  const auto* match = std::ranges::find(kBackends, name, backend_name);
  require(match != std::end(kBackends), "LUX_GPU_BACKEND is \"", name,
          "\", and must be auto, cpu, cuda, metal or webgpu");
  return *match;
}

}  // namespace

const char* backend_name(LuxBackend id) {
  switch (id) {
    case LUX_BACKEND_AUTO: return "auto";
    case LUX_BACKEND_CPU: return "cpu";
    case LUX_BACKEND_METAL: return "metal";
    case LUX_BACKEND_CUDA: return "cuda";
    case LUX_BACKEND_DAWN: return "webgpu";
  }
  return "unknown";
}

Backend::Backend(LuxBackend id) : id_(id), forks_at_load_(forks) {
  try {
    plugin_ = id == LUX_BACKEND_CPU ? cpu::plugin(LUX_CPU_PORTABLE) : load_plugin(id, backend_name(id));
    check(plugin_.runtime->device_count(&devices_));
    if (devices_ <= 0) fail(LUX_ERROR_DEVICE_NOT_FOUND, "it has no device");
    if (id != LUX_BACKEND_CPU) has_gpu = true;
  } catch (const std::runtime_error& error) {
    devices_ = 0;
    why_absent_ = error.what();
  }
}

const Backend& Backend::get(LuxBackend id) {
  static constinit std::array<std::atomic<const Backend*>, std::size(kBackends) + 1> loaded{};
  std::atomic<const Backend*>& slot = loaded.at(id);
  if (slot == nullptr) {
    const std::scoped_lock lock(per_process<LoadLock>());
    if (slot == nullptr) slot = new Backend(id);
  }
  return *slot;
}

bool Backend::available() const {
  return id_ == LUX_BACKEND_CPU || (devices_ > 0 && forks_at_load_ == forks);
}

const LuxBackendPlugin& Backend::table() const {
  if (id_ == LUX_BACKEND_CPU) return cpu::plugin(cpu_level());
  if (!available()) {
    fail(LUX_ERROR_BACKEND_NOT_AVAILABLE, "the ", backend_name(id_), " backend is not available: ",
         devices_ == 0 ? why_absent_
                       : "it was in use before fork(), and its driver does not work in the child");
  }
  return plugin_;
}

double Backend::start_seconds(LuxOperation operation) const {
  const auto seconds = later_entry(runtime(), &LuxRuntimeOps::start_seconds);
  return seconds != nullptr ? seconds(operation) : 0;
}

void Backend::require_device(int index) const {
  table();
  if (index < 0 || index >= devices_) {
    fail(LUX_ERROR_DEVICE_NOT_FOUND, "device index ", index, " is out of range: the ", backend_name(id_),
         " backend has ", devices_);
  }
}

Choice choose_backend(LuxBackend requested) {
  require(requested >= LUX_BACKEND_AUTO && requested <= LUX_BACKEND_DAWN, "backend ", requested,
          " is not a LuxBackend");
  if (requested == LUX_BACKEND_AUTO) requested = backend_from_environment();
  if (requested != LUX_BACKEND_AUTO) return {Backend::get(requested), false};
  if (parent_had_gpu) return {Backend::get(LUX_BACKEND_CPU), true};
  const auto is_hardware = [](LuxBackend id) {
    if (!Backend::get(id).available()) return false;
    const auto is_software = later_entry(Backend::get(id).runtime(), &LuxRuntimeOps::is_software);
    return is_software == nullptr || !is_software(0);
  };
  return {Backend::get(*std::ranges::find_if(kBackends, is_hardware)), true};
}

}  // namespace lux::core
