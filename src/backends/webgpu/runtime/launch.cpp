#include <cstring>

#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/pipelines.hpp"
#include "backends/webgpu/runtime/pool.hpp"
#include "backends/webgpu/runtime/settings.hpp"
#include "backends/webgpu/runtime/trace.hpp"

namespace lux::webgpu {
namespace {

constexpr size_t kMostGroups = 65535;

WGPUBindGroupEntry binding(uint32_t index, WGPUBuffer buffer, uint64_t offset, uint64_t size) {
  return {nullptr, index, buffer, offset, size, nullptr, nullptr};
}

WGPUBindGroupEntry binding_at(Device& device, const Shader& shader, uint32_t index, const void* address) {
  const Located at = address != nullptr ? device.pool.locate(address) : Located{};
  if (at.size == 0) return binding(index, device.pool.nothing(), 0, kBindingAlignment);
  const uint64_t skipped = at.offset % kBindingAlignment, size = round_up(skipped + at.size, 16);
  if (size > device.binding_bytes() && !at.in_window) {
    fail(LUX_ERROR_NOT_SUPPORTED, shader.name, " has an operand of ", at.size,
         " bytes, and this adapter binds at most ", device.binding_bytes());
  }
  return binding(index, at.buffer, at.offset - skipped, std::min<uint64_t>(size, device.binding_bytes()));
}

// Also turns the addresses in `parameters` into the shader's pointers.
std::vector<WGPUBindGroupEntry> bind(Device& device, const Shader& shader, std::byte* parameters) {
  std::vector<WGPUBindGroupEntry> bindings;
  for (uint32_t i = 0; i < shader.pointers.size(); ++i) {
    const void* address = nullptr;
    std::memcpy(static_cast<void*>(&address), parameters + shader.pointers[i], sizeof address);
    if ((shader.bound >> i & 1) != 0)
      bindings.push_back(binding_at(device, shader, kFirstBuffer + i, address));
    const uint32_t pointer[] = {
        static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address) % kBindingAlignment),
        address != nullptr ? i + 1 : 0};
    std::memcpy(parameters + shader.pointers[i], pointer, sizeof pointer);
  }
  return bindings;
}

}  // namespace

void launch(Device& device, const Shader& shader, std::span<const std::byte> parameters, size_t groups,
            double group_cost) {
  if (groups == 0) return;
  if (parameters.size() != shader.parameter_bytes || groups > UINT32_MAX) {
    fail(LUX_ERROR_KERNEL_FAILED, shader.name, " cannot take ", parameters.size(), " bytes and ", groups,
         " groups");
  }
  const Compiled& compiled = device.pipelines.get(shader);
  std::vector<std::byte> bytes(parameters.begin(), parameters.end());
  std::vector<WGPUBindGroupEntry> bindings = bind(device, shader, bytes.data());
  if (compiled.tables)
    bindings.push_back(binding(kTableBinding, compiled.tables.get(), 0, shader.tables.size_bytes()));

  // Fewer groups than a device runs at once would take no less time.
  const double fewest = device.connection.adapter.is_discrete() ? 1024 : 64;
  const auto most =
      static_cast<size_t>(std::clamp<double>(device.commands.most_cost() / group_cost, fewest, kMostGroups));
  const size_t step = divide_up(groups, divide_up(groups, most));
  const auto record = [&] {
    for (size_t first = 0; first < groups; first += step) {
      const auto first_group = static_cast<uint32_t>(first),
                 count = static_cast<uint32_t>(std::min(step, groups - first));
      std::memcpy(bytes.data() + offsetof(Grid, first_group), &first_group, sizeof first_group);
      device.commands.dispatch(compiled.pipeline, bindings, bytes, {count, 1, 1}, count * group_cost);
    }
  };
  if (settings().trace < 2) return record();
  device.finish();
  traced("run", shader.name, [&] {
    record();
    device.finish();
  });
}

}  // namespace lux::webgpu
