#include "backends/cuda/runtime/device.hpp"

#include <vector>

#include "backends/cuda/runtime/driver.hpp"

namespace lux::cuda {
namespace {

constexpr int kOldestMajor = 8;

// The few driver calls that the runtime has no form of.
struct Driver {
  PFN_cuDevicePrimaryCtxRetain_v7000 retain_context =
      driver_function<decltype(retain_context)>("cuDevicePrimaryCtxRetain");
  PFN_cuCtxPushCurrent_v4000 push_context = driver_function<decltype(push_context)>("cuCtxPushCurrent");
  PFN_cuCtxPopCurrent_v4000 pop_context = driver_function<decltype(pop_context)>("cuCtxPopCurrent");
};

const Driver& driver() {
  static const Driver instance;
  return instance;
}

std::vector<int> usable_ordinals() {
  int version = 0, total = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) fail(LUX_ERROR_BACKEND_NOT_AVAILABLE, "no NVIDIA driver is installed");
  check(cudaGetDeviceCount(&total), "list its devices");
  std::vector<int> ordinals;
  for (int ordinal = 0; ordinal < total; ++ordinal) {
    int major = 0;
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal), "query a device");
    if (major >= kOldestMajor) ordinals.push_back(ordinal);
  }
  if (ordinals.empty()) fail(LUX_ERROR_DEVICE_NOT_FOUND, "no GPU has compute capability 8.0 or later");
  return ordinals;
}

struct Registry {
  std::vector<int> ordinals = usable_ordinals();
  std::vector<Device*> devices = std::vector<Device*>(ordinals.size());
  std::mutex mutex;
};

Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

__global__ void architecture_probe() {}

}  // namespace

int Device::count() { return static_cast<int>(registry().ordinals.size()); }

Device& Device::get(int index) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  Device*& device = all.devices.at(index);
  if (device == nullptr) device = new Device(all.ordinals[index]);
  return *device;
}

Device::Device(int ordinal) : ordinal_(ordinal) {
  check(cudaGetDeviceProperties(&properties_, ordinal), "query the device");
  check_driver(driver().retain_context(&context_, ordinal), "open the device");
  const DeviceScope scope(*this);
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, architecture_probe), "find code for this GPU in this build");

  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location = {cudaMemLocationTypeDevice, ordinal};
  check(cudaMemPoolCreate(&pool_, &pool), "create a memory pool");
}

DeviceScope::DeviceScope(const Device& device) {
  check_driver(driver().push_context(device.context()), "select the device");
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
}

DeviceScope::~DeviceScope() {
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
  CUcontext ours = nullptr;
  driver().pop_context(&ours);
}

}  // namespace lux::cuda
