#pragma once

#include <wgpu.h>

#include <string>
#include <vector>

namespace lux::webgpu {

struct Adapter {
  WGPUAdapter handle;
  std::string name, vendor;
  WGPUAdapterType type;
  WGPUBackendType api;
  WGPULimits limits;

  bool is_software() const { return type == WGPUAdapterType_CPU; }
  bool is_discrete() const { return type == WGPUAdapterType_DiscreteGPU; }
  // Of a modest adapter of this kind.
  double instructions_per_second() const { return is_discrete() ? 4e12 : is_software() ? 1e10 : 4e11; }
};

// The discrete GPUs first, and software last. Throws if there is none.
const std::vector<Adapter>& adapters();

std::string string_of(WGPUStringView view);

}  // namespace lux::webgpu
