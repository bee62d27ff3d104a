#include <lux/gpu/runtime.h>

#include <cstdio>

#include "backends.hpp"

namespace lux::cli {
namespace {

double gibibytes(uint64_t bytes) { return static_cast<double>(bytes) / (1 << 30); }

// Returns whether the backend is available.
bool describe(LuxBackend backend) {
  LuxDeviceInfo device;
  std::printf("%s: ", lux_backend_name(backend));
  if (lux_device_info(backend, 0, &device) != LUX_OK) {
    std::printf("missing\n  %s\n", contextless_error().c_str());
    return false;
  }
  std::printf("available\n");
  const bool cpu = device.backend == LUX_BACKEND_CPU;
  for (int index = 0; index < lux_device_count(backend); ++index) {
    if (lux_device_info(backend, index, &device) != LUX_OK) {
      std::printf("  device %d: %s\n", index, contextless_error().c_str());
      continue;
    }
    // WebGPU tells neither figure.
    std::printf("  device %d: %s", index, device.name);
    if (device.compute_units != 0)
      std::printf(", %d %s", device.compute_units, cpu ? "hardware threads" : "compute units");
    if (device.memory_total != 0) {
      std::printf(", %.1f of %.1f GiB free", gibibytes(device.memory_available),
                  gibibytes(device.memory_total));
    }
    std::printf("\n");
  }
  if (cpu)
    std::printf("  level: %s\n  threads: %d\n", lux_cpu_level_name(lux_cpu_level()), lux_cpu_threads());
  return true;
}

}  // namespace

int info(BackendOption backend) {
  create_context(LUX_BACKEND_CPU);  // It refuses malformed CPU settings in the environment.
  std::printf("Lux GPU %s\n", lux_gpu_version());
  if (backend && backend != LUX_BACKEND_AUTO) return describe(*backend) ? kSuccess : kTrouble;
  for (const LuxBackend each : kBackends) describe(each);
  std::printf("auto: picks %s\n", lux_gpu_backend_name(create_context(LUX_BACKEND_AUTO).get()));
  return kSuccess;
}

}  // namespace lux::cli
