#include "backends/webgpu/runtime/adapters.hpp"

#include <algorithm>

#include "backends/webgpu/runtime/vulkan_guard.hpp"
#include "common/error.hpp"

namespace lux::webgpu {

extern const LuxBackend this_backend;

namespace {

Adapter describe(WGPUAdapter handle) {
  WGPUAdapterInfo info{};
  wgpuAdapterGetInfo(handle, &info);
  Adapter adapter{handle,           string_of(info.device), string_of(info.vendor),
                  info.adapterType, info.backendType,       {}};
  wgpuAdapterInfoFreeMembers(info);
  wgpuAdapterGetLimits(handle, &adapter.limits);
  return adapter;
}

std::vector<Adapter> enumerate() {
  const bool metal = this_backend == LUX_BACKEND_METAL;
  WGPUInstanceExtras extras{};
  extras.chain.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras);
  extras.backends = metal ? WGPUInstanceBackend_Metal : WGPUInstanceBackend_Primary;
  extras.flags = WGPUInstanceFlag_DiscardHalLabels;
  WGPUInstanceDescriptor descriptor{};
  descriptor.nextInChain = &extras.chain;
  WGPUInstance instance = create_guarded_instance(descriptor);

  const WGPUInstanceEnumerateAdapterOptions options{nullptr, extras.backends};
  std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(instance, &options, nullptr));
  if (handles.empty()) {
    fail(LUX_ERROR_DEVICE_NOT_FOUND, "no ", metal ? "Metal" : "Vulkan, Direct3D 12 or Metal",
         " adapter was found");
  }
  wgpuInstanceEnumerateAdapters(instance, &options, handles.data());
  std::vector<Adapter> all(handles.size());
  std::ranges::transform(handles, all.begin(), describe);
  std::ranges::stable_sort(all, {}, [](const Adapter& adapter) {
    return std::pair(-adapter.instructions_per_second(), adapter.api != WGPUBackendType_Vulkan);
  });
  // Windows lists a GPU once for each API.
  std::erase_if(all, [api = all[0].api](const Adapter& adapter) { return adapter.api != api; });
  return all;
}

}  // namespace

const std::vector<Adapter>& adapters() {
  static const auto& all = *new std::vector(enumerate());
  return all;
}

std::string string_of(WGPUStringView view) {
  if (view.data == nullptr) return {};
  return view.length == WGPU_STRLEN ? std::string(view.data) : std::string(view.data, view.length);
}

}  // namespace lux::webgpu
