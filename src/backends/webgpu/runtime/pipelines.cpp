#include "backends/webgpu/runtime/pipelines.hpp"

#include <cstring>

#include "backends/webgpu/runtime/prelude.hpp"
#include "backends/webgpu/runtime/settings.hpp"
#include "backends/webgpu/runtime/trace.hpp"
#include "backends/webgpu/runtime/vulkan_guard.hpp"

namespace lux::webgpu {

Pipeline compile(Connection& connection, std::string_view source, const char* entry_point, LuxError code) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
  const WGPUShaderSourceWGSL text{{nullptr, WGPUSType_ShaderSourceWGSL}, {source.data(), source.size()}};
  const WGPUShaderModuleDescriptor module_descriptor{&text.chain, {}};
  const Owned<WGPUShaderModule, wgpuShaderModuleRelease> module(
      wgpuDeviceCreateShaderModule(connection.device, &module_descriptor));
  connection.check("compile a shader", code);
  WGPUComputePipelineDescriptor descriptor{};
  descriptor.compute.module = module.get();
  descriptor.compute.entryPoint = {entry_point, WGPU_STRLEN};
  Pipeline pipeline;
  const GuardScope guard(connection);
  pipeline.handle.reset(wgpuDeviceCreateComputePipeline(connection.device, &descriptor));
  connection.check("compile a shader", code);
  if (!guard.refusal.empty()) fail(code, "WebGPU could not compile a shader: ", guard.refusal);
  pipeline.layout.reset(wgpuComputePipelineGetBindGroupLayout(pipeline.handle.get(), 0));
  connection.check("find a shader's bindings", code);
  return pipeline;
}

const Compiled& Pipelines::get(const Shader& shader) {
  Entry& entry = [&]() -> Entry& {
    const std::scoped_lock lock(mutex_);
    return entries_[&shader];
  }();
  const std::scoped_lock lock(entry.mutex);
  Compiled& compiled = entry.compiled;
  if (compiled.pipeline.handle) return compiled;
  if (const size_t size = shader.tables.size_bytes(); size != 0) {
    compiled.tables = connection_.create_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst, size);
    wgpuQueueWriteBuffer(connection_.queue, compiled.tables.get(), 0, shader.tables.data(), size);
    connection_.check("upload a kernel's constants");
  }
  const auto build = [&] {
    compiled.pipeline = compile(connection_, with_prelude(shader.source, connection_.shader_features), "main",
                                LUX_ERROR_KERNEL_FAILED);
  };
  settings().trace != 0 ? traced("compile", shader.name, build) : build();
  return compiled;
}

}  // namespace lux::webgpu
