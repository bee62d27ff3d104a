#pragma once

#include <lux/gpu/plugin/hash_to_curve.h>

#include "backends/webgpu/runtime/device.hpp"

namespace lux::webgpu::hash_to_curve {

void map_to_points(Device& device, const LuxMapTask* task);
double map_seconds(LuxQueue* queue, LuxGroup group, size_t count, uint32_t elements);

}  // namespace lux::webgpu::hash_to_curve
