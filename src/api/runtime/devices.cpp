#include <lux/gpu/runtime.h>

#include <algorithm>

#include "core/route.hpp"
#include "core/settings.hpp"

using namespace lux::core;

namespace {

void describe(const Backend& backend, int index, LuxDeviceInfo* info) {
  not_null(info, "info");
  backend.require_device(index);
  LuxDeviceInfo found{};
  check(backend.runtime().device_info(index, &found));
  found.backend = backend.id();
  found.index = index;
  *info = found;
}

}  // namespace

int lux_backend_count(void) {
  return static_cast<int>(std::ranges::count_if(kBackends, lux_backend_available));
}

bool lux_backend_available(LuxBackend backend) {
  return backend != LUX_BACKEND_AUTO && lux_device_count(backend) > 0;
}

const char* lux_backend_name(LuxBackend backend) { return backend_name(backend); }

int lux_device_count(LuxBackend backend) {
  return guard_value(__func__, 0, [&] { return choose_backend(backend).backend.device_count(); });
}

LuxError lux_device_info(LuxBackend backend, int index, LuxDeviceInfo* info) {
  return guard_contextless(__func__, [&] { describe(choose_backend(backend).backend, index, info); });
}

LuxError lux_gpu_device_info(LuxGPU* gpu, LuxDeviceInfo* info) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, nullptr);
    describe(queue.backend(), queue.device(), info);
  });
}

LuxCpuLevel lux_cpu_level(void) { return cpu_level(); }
const char* lux_cpu_level_name(LuxCpuLevel level) { return level_name(level); }
int lux_cpu_threads(void) { return static_cast<int>(max_threads()); }

LuxError lux_cpu_set_max_level(LuxCpuLevel level) {
  return guard_contextless(__func__, [&] { set_max_level(level); });
}

LuxError lux_cpu_set_max_threads(int threads) {
  return guard_contextless(__func__, [&] { set_max_threads(threads); });
}
