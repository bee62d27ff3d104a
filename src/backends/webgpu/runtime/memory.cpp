#include "backends/webgpu/runtime/memory.hpp"

#include <cstring>

#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/pool.hpp"
#include "backends/webgpu/runtime/staging.hpp"

namespace lux::webgpu {

// WebGPU's own copies need whole words, and two buffers. A thread writes one word of `to`, or its share of
// one.
struct CopyBytes {
  static constexpr uint32_t kThreads = 256;

  uint8_t* to;
  const uint8_t* from;  // NULL for zeros
  uint32_t size;

  void operator()(uint32_t item) const {
    const auto first = static_cast<int32_t>(4 * item - reinterpret_cast<uintptr_t>(to) % 4);
    if (first >= 0 && first + 4U <= size) {
      uint32_t word = 0;
      if (from != nullptr) std::memcpy(&word, from + first, sizeof word);
      *reinterpret_cast<uint32_t*>(to + first) = word;
      return;
    }
    LUX_NO_UNROLL
    for (uint32_t at = std::max(first, 0); at < std::min(first + 4U, size); ++at)
      to[at] = from != nullptr ? from[at] : 0;
  }
};

namespace {

// How much of `size` bytes at `place` WebGPU's own commands can write. They may spill into an allocation's
// padding.
size_t whole_words(const Located& place, size_t size) {
  return place.offset % 4 != 0 ? 0 : size == place.size ? round_up(size, 4) : size / 4 * 4;
}

// From byte `done` on.
void copy_by_kernel(Device& device, uint8_t* to, const uint8_t* from, size_t size, size_t done) {
  for (; done < size; done += device.most_items(1)) {
    const size_t piece = std::min(size - done, device.most_items(1));
    const CopyBytes task{window(device, to + done, piece),
                         from != nullptr ? window(device, from + done, piece) : nullptr,
                         static_cast<uint32_t>(piece)};
    for_each(device, piece / 4 + 2, task, 20);
  }
}

void copy_on_device(Device& device, uint8_t* to, const uint8_t* from, size_t size) {
  const Located there = device.pool.locate(to, size), here = device.pool.locate(from, size);
  const size_t direct = here.offset % 4 == 0 && here.buffer != there.buffer ? whole_words(there, size) : 0;
  if (direct != 0) device.commands.copy(there, here, direct);
  copy_by_kernel(device, to, from, size, direct);
}

void upload(Device& device, uint8_t* to, const uint8_t* from, size_t size) {
  while (size != 0) {
    const Located there = device.pool.locate(to, size);
    size_t piece = std::min(size, whole_words(there, size));
    if (piece != 0) {
      device.staging.upload(there, piece, copier_from(from), false);
    } else {
      piece = std::min<size_t>(size, 4 - there.offset % 4);
      const Scratch<uint8_t> word(device, piece);
      device.staging.upload(device.pool.locate(word.data()), piece, copier_from(from), false);
      copy_by_kernel(device, to, word.data(), piece, 0);
    }
    to += piece;
    from += piece;
    size -= piece;
  }
}

}  // namespace

void* allocate(Device& device, size_t size) { return device.pool.allocate(size); }
void release(Device& device, void* data) noexcept { device.pool.release(data); }

const void* upload_table(Device& device, const void* data, size_t size) {
  void* table = device.pool.allocate(size, false);
  upload(device, static_cast<uint8_t*>(table), static_cast<const uint8_t*>(data), size);
  return table;
}

void* window_of_bytes(Device& device, const void* data, size_t size) {
  if (data == nullptr) return nullptr;
  if (reinterpret_cast<uintptr_t>(data) % kBindingAlignment + size > device.binding_bytes()) {
    fail(LUX_ERROR_NOT_SUPPORTED, "an operand of ", size,
         " bytes cannot be split, and this adapter binds at most ", device.binding_bytes());
  }
  return with_window_mark(data);
}

void copy(Device& device, LuxBuffer destination, LuxBuffer source) {
  uint8_t* to = bytes_of(destination);
  const uint8_t* from = bytes_of(source);
  if (source.size == 0) return;
  if (on_device(destination)) {
    (on_device(source) ? copy_on_device : upload)(device, to, from, source.size);
  } else if (on_device(source)) {
    Download(device.staging, device.pool.locate(from, source.size), source.size, copier_to(to), false)
        .finish();
  } else {
    std::memcpy(to, from, source.size);
  }
}

void zero(Device& device, void* data, size_t size) {
  if (size == 0) return;
  const Located there = device.pool.locate(data, size);
  const size_t direct = whole_words(there, size);
  if (direct != 0) device.commands.clear(there, direct);
  copy_by_kernel(device, static_cast<uint8_t*>(data), nullptr, size, direct);
}

}  // namespace lux::webgpu
