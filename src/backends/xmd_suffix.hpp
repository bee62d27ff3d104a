#pragma once

#include <lux/gpu/plugin/hash_to_curve.h>

#include <algorithm>
#include <array>

namespace lux {

// What expand_message_xmd appends to the message: the output's length, a counter that is 0, the tag and its
// size. The later hashes append the same to a digest, from the counter on.
struct XmdSuffix {
  static constexpr size_t kCounterAt = 2;

  std::array<uint8_t, kCounterAt + LUX_EXPAND_TAG_LIMIT + 2> bytes{};
  uint32_t size;

  explicit XmdSuffix(const LuxExpandTask& task) : size(kCounterAt + task.tag_size + 2) {
    const size_t length = size_t{task.integers} * LUX_MAP_INTEGER_BYTES;
    bytes[0] = length >> 8;
    bytes[1] = length & 0xFF;
    std::copy_n(task.tag, task.tag_size, &bytes[kCounterAt + 1]);
    bytes[size - 1] = task.tag_size;
  }
};

}  // namespace lux
