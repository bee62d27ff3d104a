#include "backends/webgpu/runtime/commands.hpp"

#include <utility>

#include "common/host.hpp"

namespace lux::webgpu {
namespace {

constexpr size_t kInlineBytes = 4 * Commands::kMostInlineBytes;
// The device starts on these while the host records more.
constexpr size_t kMostCommands = 64;

using BindGroup = Owned<WGPUBindGroup, wgpuBindGroupRelease>;
using CommandBuffer = Owned<WGPUCommandBuffer, wgpuCommandBufferRelease>;

BindGroup bind(Connection& connection, const Pipeline& pipeline, std::span<const WGPUBindGroupEntry> bindings,
               LuxError code) {
  const WGPUBindGroupDescriptor descriptor{
      nullptr, {}, pipeline.layout.get(), bindings.size(), bindings.data()};
  BindGroup group(wgpuDeviceCreateBindGroup(connection.device, &descriptor));
  connection.check("bind a kernel's arguments", code);
  return group;
}

void record_dispatch(WGPUComputePassEncoder pass, const Pipeline& pipeline, const BindGroup& group,
                     std::array<uint32_t, 3> groups) {
  wgpuComputePassEncoderSetPipeline(pass, pipeline.handle.get());
  wgpuComputePassEncoderSetBindGroup(pass, 0, group.get(), 0, nullptr);
  wgpuComputePassEncoderDispatchWorkgroups(pass, groups[0], groups[1], groups[2]);
}

}  // namespace

Commands::Commands(Connection& connection)
    : connection_(connection),
      inline_buffer_(connection.create_buffer(
          WGPUBufferUsage_Uniform | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, kInlineBytes)) {}

// Outside any pass.
WGPUCommandEncoder Commands::encoder() {
  if (pass_) wgpuComputePassEncoderEnd(std::exchange(pass_, nullptr).get());
  if (!encoder_) encoder_.reset(wgpuDeviceCreateCommandEncoder(connection_.device, nullptr));
  return encoder_.get();
}

uint64_t Commands::place_inline(std::span<const std::byte> bytes) {
  if (inline_bytes_.size() + bytes.size() > kInlineBytes) submit();
  const size_t offset = inline_bytes_.size();
  inline_bytes_.resize(round_up(offset + bytes.size(), kBindingAlignment));
  std::ranges::copy(bytes, inline_bytes_.data() + offset);
  return offset;
}

void Commands::recorded(double cost) {
  cost_ += cost;
  if (++count_ >= kMostCommands || cost_ >= most_cost()) submit();
}

void Commands::dispatch(const Pipeline& pipeline, std::vector<WGPUBindGroupEntry> bindings,
                        std::span<const std::byte> parameters, std::array<uint32_t, 3> groups, double cost) {
  const std::scoped_lock lock(mutex_);
  if (!parameters.empty()) {
    bindings.push_back({nullptr, 0, inline_buffer_.get(), place_inline(parameters),
                        round_up(parameters.size(), 16), nullptr, nullptr});
  }
  const BindGroup group = bind(connection_, pipeline, bindings, LUX_ERROR_KERNEL_FAILED);
  if (!pass_) pass_.reset(wgpuCommandEncoderBeginComputePass(encoder(), nullptr));
  record_dispatch(pass_.get(), pipeline, group, groups);
  recorded(cost);
}

void Commands::dispatch_apart(const Pipeline& pipeline, std::span<const WGPUBindGroupEntry> bindings,
                              std::array<uint32_t, 3> groups) {
  const BindGroup group = bind(connection_, pipeline, bindings, LUX_ERROR_INVALID_ARGUMENT);
  const decltype(encoder_) own(wgpuDeviceCreateCommandEncoder(connection_.device, nullptr));
  const decltype(pass_) pass(wgpuCommandEncoderBeginComputePass(own.get(), nullptr));
  record_dispatch(pass.get(), pipeline, group, groups);
  wgpuComputePassEncoderEnd(pass.get());
  const CommandBuffer commands(wgpuCommandEncoderFinish(own.get(), nullptr));
  connection_.check("launch a kernel", LUX_ERROR_INVALID_ARGUMENT);

  const std::scoped_lock lock(mutex_);
  if (encoder_) submit();
  last_ = connection_.submit(commands.get());
}

void Commands::copy(Place to, Place from, size_t size) {
  const std::scoped_lock lock(mutex_);
  wgpuCommandEncoderCopyBufferToBuffer(encoder(), from.buffer, from.offset, to.buffer, to.offset, size);
  recorded(static_cast<double>(size));
}

void Commands::write(Place to, std::span<const std::byte> bytes) {
  const std::scoped_lock lock(mutex_);
  const uint64_t offset = place_inline(bytes);
  wgpuCommandEncoderCopyBufferToBuffer(encoder(), inline_buffer_.get(), offset, to.buffer, to.offset,
                                       bytes.size());
  recorded(0);
}

void Commands::clear(Place at, size_t size) {
  const std::scoped_lock lock(mutex_);
  wgpuCommandEncoderClearBuffer(encoder(), at.buffer, at.offset, size);
  recorded(static_cast<double>(size));
}

void Commands::stamp(WGPUBuffer buffer) {
  const std::scoped_lock lock(mutex_);
  if (!clock_) {
    const WGPUQuerySetDescriptor descriptor{nullptr, {}, WGPUQueryType_Timestamp, 1};
    decltype(clock_) clock(wgpuDeviceCreateQuerySet(connection_.device, &descriptor));
    connection_.check("create an event");
    clock_ = std::move(clock);
  }
  const WGPUComputePassTimestampWrites writes{clock_.get(), WGPU_QUERY_SET_INDEX_UNDEFINED, 0};
  const WGPUComputePassDescriptor descriptor{nullptr, {}, &writes};
  pass_.reset(wgpuCommandEncoderBeginComputePass(encoder(), &descriptor));
  wgpuCommandEncoderResolveQuerySet(encoder(), clock_.get(), 0, 1, buffer, 0);
  recorded(0);
}

void Commands::submit() {
  if (!inline_bytes_.empty()) {
    wgpuQueueWriteBuffer(connection_.queue, inline_buffer_.get(), 0, inline_bytes_.data(),
                         inline_bytes_.size());
  }
  const CommandBuffer commands(wgpuCommandEncoderFinish(encoder(), nullptr));
  encoder_.reset();
  inline_bytes_.clear();
  count_ = 0;
  cost_ = 0;
  try {
    last_ = connection_.submit(commands.get());
  } catch (const Error& error) {
    connection_.lose(error.what());  // Other threads' work was in it, and they must not read stale results.
    throw;
  }
}

WGPUSubmissionIndex Commands::flush() {
  const std::scoped_lock lock(mutex_);
  if (encoder_) submit();
  connection_.check("submit work");
  return last_;
}

}  // namespace lux::webgpu
