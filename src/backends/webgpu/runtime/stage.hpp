// Runs a batch in chunks, so that the host's copies overlap the kernels, and every operand fits a binding.
#pragma once

#include <initializer_list>
#include <list>
#include <span>
#include <vector>

#include "backends/webgpu/runtime/memory.hpp"

namespace lux::webgpu {

// A good size for a chunk's operands in host memory, if that many items fill a device. Chunks run one at a
// time.
inline constexpr size_t kChunkBytes = size_t{32} << 20;

// Gives one chunk the device addresses of its operands, each as a window(). Device buffers are used where
// they lie if they have the alignment asked for. Any other is copied, to a multiple of 256. An empty range
// gives NULL.
class Stage {
 public:
  explicit Stage(Device& device);
  Stage(const Stage&) = delete;
  ~Stage();

  Device& device() const { return device_; }

  const uint8_t* input(const LuxBuffer& range, size_t alignment = 1);
  // What the chunk's kernels leave here reaches `range`. They write all of it.
  uint8_t* output(const LuxBuffer& range, size_t alignment = 1);
  // An output that starts with the contents of `range`.
  uint8_t* in_place(const LuxBuffer& range, size_t alignment = 1);
  // Items of `size` bytes in host memory, as one input or one output. A NULL input is zeros.
  const uint8_t* gather(std::span<const uint8_t* const> items, size_t size);
  uint8_t* scatter(std::span<uint8_t* const> items, size_t size);
  // Has the copies of the operands wiped when the chunk ends or fails. Call it first.
  void hold_secrets() { secret_ = true; }

  // The steps after a chunk's kernels: record the downloads; wait for them, and hand the results over.
  void submit();
  void retire();

 private:
  struct Output;

  uint8_t* room(size_t size);
  bool is_usable(const LuxBuffer& range, size_t alignment) const;

  Device& device_;
  bool secret_ = false;
  std::vector<Scratch<uint8_t>> copies_;
  std::list<Output> outputs_;
};

// Calls body(first, size, stage) for the items below `count`, `most` at a time; the body records its kernels.
// On return the results in host memory are written. It waits for nothing else.
void run_chunks(Device& device, size_t count, size_t most,
                const std::function<void(size_t, size_t, Stage&)>& body);

}  // namespace lux::webgpu
