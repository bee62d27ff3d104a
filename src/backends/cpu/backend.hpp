// The CPU backend as the core sees it.
#pragma once

#include <lux/gpu/backend_plugin.h>

#include <cstddef>

namespace lux::cpu {

// The best level that this processor has and this build includes.
LuxCpuLevel best_level();
// The hardware threads that the process could run on when it first asked.
size_t hardware_threads();
// `level` is at most best_level().
const LuxBackendPlugin& plugin(LuxCpuLevel level);

extern const LuxRuntimeOps runtime_ops;

}  // namespace lux::cpu
