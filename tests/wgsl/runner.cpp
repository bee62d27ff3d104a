#include "runner.hpp"

#include <wgpu.h>

#include <memory>
#include <stdexcept>

namespace lux::test {
namespace {

template <class Object>
std::shared_ptr<Object> own(Object* object, void (*release)(Object*)) {
  return {object, release};
}

// wgpu-native answers requests before they return.
WGPUAdapter adapter() {
  static WGPUAdapter found = [] {
    WGPUAdapter result = nullptr;
    WGPURequestAdapterOptions options{};
    options.backendType = WGPUBackendType_Vulkan;
    WGPURequestAdapterCallbackInfo answer{};
    answer.userdata1 = static_cast<void*>(&result);
    answer.callback = [](WGPURequestAdapterStatus, WGPUAdapter given, WGPUStringView, void* place, void*) {
      *static_cast<WGPUAdapter*>(place) = given;
    };
    wgpuInstanceRequestAdapter(wgpuCreateInstance(nullptr), &options, answer);
    return result;
  }();
  return found;
}

WGPUDevice create_device(std::string& errors) {
  WGPUDeviceDescriptor descriptor{};
  descriptor.uncapturedErrorCallbackInfo.userdata1 = &errors;
  descriptor.uncapturedErrorCallbackInfo.callback = [](const WGPUDevice*, WGPUErrorType,
                                                       WGPUStringView message, void* log, void*) {
    static_cast<std::string*>(log)->append(message.data, message.length);
  };
  WGPUDevice device = nullptr;
  WGPURequestDeviceCallbackInfo answer{};
  answer.userdata1 = static_cast<void*>(&device);
  answer.callback = [](WGPURequestDeviceStatus, WGPUDevice given, WGPUStringView, void* place, void*) {
    *static_cast<WGPUDevice*>(place) = given;
  };
  wgpuAdapterRequestDevice(adapter(), &descriptor, answer);
  if (device == nullptr) throw std::runtime_error("the adapter gave no device");
  return device;
}

auto create_pipeline(WGPUDevice device, const std::string& source) {
  WGPUShaderSourceWGSL code{{nullptr, WGPUSType_ShaderSourceWGSL}, {source.data(), source.size()}};
  const WGPUShaderModuleDescriptor module_descriptor{&code.chain, {}};
  const auto module = own(wgpuDeviceCreateShaderModule(device, &module_descriptor), wgpuShaderModuleRelease);
  WGPUComputePipelineDescriptor descriptor{};
  descriptor.compute.module = module.get();
  descriptor.compute.entryPoint = {"main", WGPU_STRLEN};
  return own(wgpuDeviceCreateComputePipeline(device, &descriptor), wgpuComputePipelineRelease);
}

auto create_buffer(WGPUDevice device, WGPUBufferUsage usage, size_t size) {
  const WGPUBufferDescriptor descriptor{nullptr, {}, usage, size, 0};
  return own(wgpuDeviceCreateBuffer(device, &descriptor), wgpuBufferRelease);
}

}  // namespace

bool has_adapter() { return adapter() != nullptr; }

Bytes run_shader(const std::string& source, size_t workgroups, const Bytes& input, size_t output_size) {
  std::string errors;
  const auto device = own(create_device(errors), wgpuDeviceRelease);
  const auto pipeline = create_pipeline(device.get(), source);
  if (!errors.empty()) throw std::runtime_error(errors);  // Going on would abort the process.

  const auto queue = own(wgpuDeviceGetQueue(device.get()), wgpuQueueRelease);
  const auto in =
      create_buffer(device.get(), WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst, input.size());
  const auto out =
      create_buffer(device.get(), WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc, output_size);
  const auto readable =
      create_buffer(device.get(), WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, output_size);
  wgpuQueueWriteBuffer(queue.get(), in.get(), 0, input.data(), input.size());

  const auto layout =
      own(wgpuComputePipelineGetBindGroupLayout(pipeline.get(), 0), wgpuBindGroupLayoutRelease);
  const WGPUBindGroupEntry entries[] = {{nullptr, 0, in.get(), 0, input.size(), nullptr, nullptr},
                                        {nullptr, 1, out.get(), 0, output_size, nullptr, nullptr}};
  const WGPUBindGroupDescriptor group_descriptor{nullptr, {}, layout.get(), std::size(entries), entries};
  const auto group = own(wgpuDeviceCreateBindGroup(device.get(), &group_descriptor), wgpuBindGroupRelease);

  const auto encoder = own(wgpuDeviceCreateCommandEncoder(device.get(), nullptr), wgpuCommandEncoderRelease);
  {
    const auto pass =
        own(wgpuCommandEncoderBeginComputePass(encoder.get(), nullptr), wgpuComputePassEncoderRelease);
    wgpuComputePassEncoderSetPipeline(pass.get(), pipeline.get());
    wgpuComputePassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
    wgpuComputePassEncoderDispatchWorkgroups(pass.get(), workgroups, 1, 1);
    wgpuComputePassEncoderEnd(pass.get());
  }
  wgpuCommandEncoderCopyBufferToBuffer(encoder.get(), out.get(), 0, readable.get(), 0, output_size);
  const auto commands = own(wgpuCommandEncoderFinish(encoder.get(), nullptr), wgpuCommandBufferRelease);
  if (!errors.empty()) throw std::runtime_error(errors);
  WGPUCommandBuffer submitted = commands.get();
  wgpuQueueSubmit(queue.get(), 1, &submitted);

  WGPUBufferMapCallbackInfo mapped{};
  mapped.callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {};
  wgpuBufferMapAsync(readable.get(), WGPUMapMode_Read, 0, output_size, mapped);
  wgpuDevicePoll(device.get(), 1, nullptr);
  const auto* bytes =
      static_cast<const uint8_t*>(wgpuBufferGetConstMappedRange(readable.get(), 0, output_size));
  return {bytes, bytes + output_size};
}

}  // namespace lux::test
