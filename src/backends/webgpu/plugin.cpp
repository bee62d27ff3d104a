// The only source that differs between the WebGPU and the Metal plugin.
#include "backends/entry.hpp"

namespace lux::webgpu {

extern const LuxBackend this_backend = LUX_THIS_BACKEND;
extern const LuxRuntimeOps runtime_ops;
LUX_DECLARE_FAMILY_TABLES;

namespace {

const LuxHostServices* services = nullptr;

const LuxBackendPlugin table{sizeof(LuxBackendPlugin),
                             LUX_BACKEND_ABI,
                             this_backend,
                             [](LuxOperation operation) { return has_family(table, operation); },
                             &runtime_ops,
                             LUX_FAMILY_TABLES};

}  // namespace
}  // namespace lux::webgpu

const LuxHostServices& lux::host() { return *webgpu::services; }

const LuxBackendPlugin* lux_gpu_backend_init(const LuxHostServices* host) {
  lux::webgpu::services = host;
  return &lux::webgpu::table;
}
