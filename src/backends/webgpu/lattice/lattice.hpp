#pragma once

#include <lux/gpu/plugin/lattice.h>

#include "backends/webgpu/runtime/device.hpp"

namespace lux::webgpu::lattice {

// The instructions of one thread of 32 for each transform, with the work around it.
inline constexpr double kTransformCost = 700;

void verify_mldsa(Device& device, const LuxClaims* claims);
void decapsulate_mlkem(Device& device, const LuxCapsules* capsules);

}  // namespace lux::webgpu::lattice
