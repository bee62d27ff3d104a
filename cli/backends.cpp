#include "backends.hpp"

#include <lux/gpu/runtime.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace lux::cli {

Context create_context(LuxBackend backend) {
  LuxGPU* gpu = lux_gpu_create_with_backend(backend);
  if (gpu == nullptr) throw std::runtime_error(contextless_error());
  return {gpu, lux_gpu_destroy};
}

std::vector<LuxBackend> chosen_backends(BackendOption backend) {
  if (backend) return {*backend};
  std::vector<LuxBackend> available;
  std::ranges::copy_if(kBackends, std::back_inserter(available), lux_backend_available);
  LuxDeviceInfo picked{};
  if (lux_device_info(LUX_BACKEND_AUTO, 0, &picked) != LUX_OK || picked.backend != LUX_BACKEND_DAWN)
    std::erase(available, LUX_BACKEND_DAWN);
  return available;
}

std::string label(LuxBackend backend) {
  const std::string name = lux_backend_name(backend);
  return backend == LUX_BACKEND_CPU ? name + "/" + lux_cpu_level_name(lux_cpu_level()) : name;
}

std::string contextless_error() {
  const std::string message = lux_gpu_error(nullptr);
  const size_t colon = message.find(": ");
  return colon == std::string::npos ? message : message.substr(colon + 2);
}

}  // namespace lux::cli
