// wgpu-native ends the process if a submission or a wait is what meets the loss of a device, and has no hook
// for that. So on Linux those Vulkan calls pass through a guard. It tells the Connection of the loss, and
// tells wgpu from then on that all work is done.
#pragma once

#include <wgpu.h>

namespace lux::webgpu {

class Connection;

// wgpuCreateInstance(), with the guard between the instance and Vulkan.
WGPUInstance create_guarded_instance(const WGPUInstanceDescriptor& descriptor);

// While it lives, the guard acts for `connection` on the calling thread.
class GuardScope {
 public:
  explicit GuardScope(Connection& connection);
  GuardScope(const GuardScope&) = delete;
  GuardScope& operator=(const GuardScope&) = delete;
  ~GuardScope();
};

}  // namespace lux::webgpu
