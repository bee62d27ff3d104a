// The process's CPU level and thread count: the machine's, within the caps of the environment and the API.
#pragma once

#include <lux/gpu/runtime.h>

#include <cstddef>

namespace lux::core {

// Throws if LUX_GPU_CPU_LEVEL or LUX_GPU_THREADS is malformed and the API has not replaced it.
void check_settings();

const char* level_name(LuxCpuLevel level);
LuxCpuLevel cpu_level();
void set_max_level(LuxCpuLevel level);

size_t max_threads();
void set_max_threads(int threads);

}  // namespace lux::core
