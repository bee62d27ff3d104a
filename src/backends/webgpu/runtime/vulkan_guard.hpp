// Two things that wgpu-native has no hook for. It ends the process if a submission or a wait is what meets
// the loss of a device. And it gives up the device if the driver refuses a pipeline, yet does not check a
// shader's workgroup memory. So on Linux those Vulkan calls pass through a guard, which tells us of a
// failure, and tells wgpu that all is well.
#pragma once

#include <wgpu.h>

#include <string>

namespace lux::webgpu {

class Connection;

// wgpuCreateInstance(), with the guard between the instance and Vulkan.
WGPUInstance create_guarded_instance(const WGPUInstanceDescriptor& descriptor);

// While it lives, the guard acts on the calling thread's calls. It reports a loss to Connection::lose().
class GuardScope {
 public:
  explicit GuardScope(Connection& guarded);
  GuardScope(const GuardScope&) = delete;
  GuardScope& operator=(const GuardScope&) = delete;
  ~GuardScope();

  Connection& connection;
  // Unless empty, why a pipeline that wgpu gave meanwhile is hollow, and must not be used.
  mutable std::string refusal;
};

}  // namespace lux::webgpu
