#include "backends/entry.hpp"

namespace lux::cuda {

extern const LuxRuntimeOps runtime_ops;
LUX_DECLARE_FAMILY_TABLES;

namespace {

const LuxHostServices* services = nullptr;

const LuxBackendPlugin table{sizeof(LuxBackendPlugin),
                             LUX_BACKEND_ABI,
                             LUX_BACKEND_CUDA,
                             [](LuxOperation operation) { return has_family(table, operation); },
                             &runtime_ops,
                             LUX_FAMILY_TABLES};

}  // namespace
}  // namespace lux::cuda

const LuxHostServices& lux::host() { return *cuda::services; }

const LuxBackendPlugin* lux_gpu_backend_init(const LuxHostServices* host) {
  lux::cuda::services = host;
  return &lux::cuda::table;
}
