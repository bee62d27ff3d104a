// The work that has been recorded for a device and not yet submitted.
#pragma once

#include <array>
#include <span>

#include "backends/webgpu/runtime/connection.hpp"

namespace lux::webgpu {

// An offset in a buffer.
struct Place {
  WGPUBuffer buffer;
  uint64_t offset;
};

struct Pipeline {
  Owned<WGPUComputePipeline, wgpuComputePipelineRelease> handle;
  Owned<WGPUBindGroupLayout, wgpuBindGroupLayoutRelease> layout;  // of group 0
};

// Offsets and sizes are multiples of 4.
class Commands {
 public:
  // The most bytes that write() and a dispatch's parameters have.
  static constexpr size_t kMostInlineBytes = 64 << 10;

  explicit Commands(Connection& connection);

  // `parameters`, unless empty, become a uniform buffer at binding 0. `cost` is in instructions.
  void dispatch(const Pipeline& pipeline, std::vector<WGPUBindGroupEntry> bindings,
                std::span<const std::byte> parameters, std::array<uint32_t, 3> groups, double cost);
  // Submits a dispatch that wgpu may refuse, after what was recorded. A refusal is a bad argument, and spoils
  // no other work.
  void dispatch_apart(const Pipeline& pipeline, std::span<const WGPUBindGroupEntry> bindings,
                      std::array<uint32_t, 3> groups);
  // Between two buffers.
  void copy(Place to, Place from, size_t size);
  // The bytes pass through memory that nobody wipes.
  void write(Place to, std::span<const std::byte> bytes);
  void clear(Place at, size_t size);
  // Writes the device's clock, as 8 bytes, to the start of `buffer`.
  void stamp(WGPUBuffer buffer);

  // Gives the last submission, or 0 if there has been none.
  WGPUSubmissionIndex flush();

  // The instructions of one submission: a tenth of a second, where watchdogs allow two.
  double most_cost() const { return connection_.adapter.instructions_per_second() / 10; }

 private:
  WGPUCommandEncoder encoder();
  uint64_t place_inline(std::span<const std::byte> bytes);
  void recorded(double cost);
  void submit();

  Connection& connection_;
  std::mutex mutex_;
  Owned<WGPUCommandEncoder, wgpuCommandEncoderRelease> encoder_;
  Owned<WGPUComputePassEncoder, wgpuComputePassEncoderRelease> pass_;
  Owned<WGPUQuerySet, wgpuQuerySetRelease> clock_;
  // Small data reaches this buffer in one piece at the start of each submission.
  Buffer inline_buffer_;
  std::vector<std::byte> inline_bytes_;
  size_t count_ = 0;
  double cost_ = 0;
  WGPUSubmissionIndex last_ = 0;
};

}  // namespace lux::webgpu
