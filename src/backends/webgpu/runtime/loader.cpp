// The caller's own WGSL.
#include <lux/gpu/plugin/loader.h>

#include <bit>

#include "backends/launch_extent.hpp"
#include "backends/webgpu/runtime/device.hpp"
#include "backends/webgpu/runtime/pipelines.hpp"
#include "backends/webgpu/runtime/pool.hpp"

struct LuxProgram {
  lux::webgpu::Pipeline pipeline;
};

namespace lux::webgpu {
namespace {

// wgpu takes this on trust.
bool is_utf8(std::string_view text) {
  constexpr uint32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    uint32_t point = lead & (0x7FU >> length);
    for (int i = 1; i < length; ++i, ++at) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
      point = point << 6 | (text[at] & 0x3F);
    }
    if (point < kLeast[length] || point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF)) return false;
  }
  return true;
}

void load(LuxQueue* queue, const LuxCode* code, LuxProgram** program) {
  if (code->is_binary || code->lang != LUX_KERNEL_LANG_WGSL)
    fail(LUX_ERROR_NOT_SUPPORTED, "this backend takes only WGSL source");
  const std::string_view source(code->bytes, code->size);
  require(is_utf8(source), "source is not UTF-8");
  require(is_utf8(code->entry_point), "entry_point is not UTF-8");
  try {
    *program = new LuxProgram{
        compile(queue->device.connection, source, code->entry_point, LUX_ERROR_INVALID_ARGUMENT)};
  } catch (const Error& error) {
    code->log(error.what());
    throw;
  }
}

void unload(LuxProgram* program) { delete program; }

Buffer uniform_of(Connection& connection, const LuxKernelArg& arg, uint32_t index) {
  constexpr size_t kMost = 64 << 10;
  require(arg.value_size % 4 == 0 && arg.value_size <= kMost, "args[", index, "] has ", arg.value_size,
          " bytes, and a value must have a multiple of 4, up to ", kMost);
  Buffer buffer = connection.create_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst, arg.value_size);
  wgpuQueueWriteBuffer(connection.queue, buffer.get(), 0, arg.value, arg.value_size);
  connection.check("upload a kernel's argument");
  return buffer;
}

// The binding ends with the buffer, which arrayLength() and the bounds checks thus see. A last partial word
// may spill only into the allocation's padding.
WGPUBindGroupEntry storage_of(Device& device, const LuxBuffer& buffer, uint32_t index) {
  const Located at = device.pool.locate(buffer.data, buffer.size);
  require(at.offset % kBindingAlignment == 0, "args[", index, "] is not ", kBindingAlignment,
          "-byte aligned");
  require(buffer.size % 4 == 0 || buffer.size == at.size, "args[", index, "] is a slice of ", buffer.size,
          " bytes, which is not a multiple of 4");
  require(buffer.size <= device.binding_bytes(), "args[", index, "] has ", buffer.size,
          " bytes, and this adapter binds at most ", device.binding_bytes());
  return {nullptr, index, at.buffer, at.offset, round_up(buffer.size, 4), nullptr, nullptr};
}

void launch(LuxQueue* queue, LuxProgram* program, const LuxKernelGrid* grid, const LuxKernelArg* args,
            size_t count) {
  Device& device = queue->device;
  const int64_t most = device.connection.most_groups;
  require_extent("groups", grid->groups, {most, most, most});
  std::vector<Buffer> uniforms;
  std::vector<WGPUBindGroupEntry> bindings;
  for (uint32_t i = 0; i < count; ++i) {
    if (args[i].value == nullptr) {
      bindings.push_back(storage_of(device, args[i].buffer, i));
    } else {
      uniforms.push_back(uniform_of(device.connection, args[i], i));
      bindings.push_back({nullptr, i, uniforms.back().get(), 0, args[i].value_size, nullptr, nullptr});
    }
  }
  device.commands.dispatch_apart(program->pipeline, bindings, std::to_array(grid->groups));
}

}  // namespace

extern const LuxLoaderOps loader_ops{sizeof(LuxLoaderOps), entry<load>, entry<unload>, entry<launch>};

}  // namespace lux::webgpu
