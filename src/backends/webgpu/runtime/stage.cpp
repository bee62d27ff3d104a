#include "backends/webgpu/runtime/stage.hpp"

#include <optional>

#include "backends/webgpu/runtime/pool.hpp"
#include "backends/webgpu/runtime/staging.hpp"

namespace lux::webgpu {

struct Stage::Output {
  LuxBuffer written;
  LuxBuffer destination;  // if that is in device memory
  Mover drain;            // otherwise
  std::optional<Download> download;
};

namespace {

// move(staged, item, its first byte, bytes) for each part of an item in a range of their concatenation.
template <class Item, class Move>
Mover by_items(std::span<Item* const> items, size_t item_size, Move move) {
  return [=](uint8_t* staged, size_t offset, size_t size) {
    for (const size_t end = offset + size; offset < end;) {
      const size_t first = offset % item_size, part = std::min(item_size - first, end - offset);
      move(staged, items[offset / item_size], first, part);
      staged += part;
      offset += part;
    }
  };
}

}  // namespace

Stage::Stage(Device& device) : device_(device) {}
Stage::~Stage() = default;

uint8_t* Stage::room(size_t size) {
  Scratch<uint8_t>& copy = copies_.emplace_back(device_, size);
  if (secret_) copy.hold_secrets();
  return window(device_, copy.data(), size);
}

bool Stage::is_usable(const LuxBuffer& range, size_t alignment) const {
  return on_device(range) && reinterpret_cast<uintptr_t>(range.data) % alignment == 0;
}

const uint8_t* Stage::input(const LuxBuffer& range, size_t alignment) {
  if (range.size == 0) return nullptr;
  if (is_usable(range, alignment)) return window(device_, bytes_of(range), range.size);
  uint8_t* copied = room(range.size);
  if (on_device(range)) {
    copy(device_, describe(copied, range.size, LUX_MEMORY_DEVICE), range);
  } else {
    device_.staging.upload(device_.pool.locate(copied), range.size, copier_from(bytes_of(range)), secret_);
  }
  return copied;
}

uint8_t* Stage::output(const LuxBuffer& range, size_t alignment) {
  if (range.size == 0) return nullptr;
  if (is_usable(range, alignment)) return window(device_, bytes_of(range), range.size);
  uint8_t* written = room(range.size);
  outputs_.push_back(
      {describe(written, range.size, LUX_MEMORY_DEVICE), range, copier_to(bytes_of(range)), {}});
  return written;
}

uint8_t* Stage::in_place(const LuxBuffer& range, size_t alignment) {
  auto* held = const_cast<uint8_t*>(input(range, alignment));
  if (range.size != 0 && !is_usable(range, alignment))
    outputs_.push_back(
        {describe(held, range.size, LUX_MEMORY_DEVICE), range, copier_to(bytes_of(range)), {}});
  return held;
}

const uint8_t* Stage::gather(std::span<const uint8_t* const> items, size_t size) {
  uint8_t* copied = room(items.size() * size);
  if (copied == nullptr) return nullptr;
  const auto fill = [](uint8_t* staged, const uint8_t* item, size_t first, size_t part) {
    item != nullptr ? std::memcpy(staged, item + first, part) : std::memset(staged, 0, part);
  };
  device_.staging.upload(device_.pool.locate(copied), items.size() * size, by_items(items, size, fill),
                         secret_);
  return copied;
}

uint8_t* Stage::scatter(std::span<uint8_t* const> items, size_t size) {
  uint8_t* written = room(items.size() * size);
  if (written == nullptr) return nullptr;
  const auto drain = [](const uint8_t* staged, uint8_t* item, size_t first, size_t part) {
    std::memcpy(item + first, staged, part);
  };
  outputs_.push_back(
      {describe(written, items.size() * size, LUX_MEMORY_DEVICE), {}, by_items(items, size, drain), {}});
  return written;
}

void Stage::submit() {
  for (auto& [written, destination, drain, download] : outputs_) {
    if (on_device(destination)) {
      copy(device_, destination, written);
    } else {
      download.emplace(device_.staging, device_.pool.locate(written.data), written.size, drain, secret_);
    }
  }
}

void Stage::retire() {
  for (Output& output : outputs_) {
    if (output.download) output.download->finish();
  }
}

void run_chunks(Device& device, size_t count, size_t most,
                const std::function<void(size_t, size_t, Stage&)>& body) {
  std::list<Stage> stages;  // The host fills one while the device works on the other.
  for (size_t first = 0; first < count; first += most) {
    body(first, std::min(most, count - first), stages.emplace_back(device));
    stages.back().submit();
    if (stages.size() == 1) continue;
    stages.front().retire();
    stages.pop_front();
  }
  for (Stage& stage : stages) stage.retire();
}

}  // namespace lux::webgpu
