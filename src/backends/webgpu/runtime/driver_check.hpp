#pragma once

#include "backends/webgpu/runtime/device.hpp"

namespace lux::webgpu {

// Throws if the adapter is a lavapipe that silently ends a shader's loops after 65,535 trips, as older ones
// do.
void require_long_loops(Device& device);

}  // namespace lux::webgpu
