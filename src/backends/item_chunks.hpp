// A batch of byte strings as a GPU backend cuts it into chunks, and as its kernels see one.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <ranges>
#include <vector>

#include "common/items.hpp"
#include "math/hash/joined.hpp"

namespace lux {

// One input of a chunk. The caller's device memory may have any alignment, and a copy starts at a multiple of
// 256.
struct DeviceItems {
  const uint8_t* data;
  const uint64_t* offsets;  // or NULL; `data` is where offsets[0] points
  size_t size, stride;      // as in LuxItems

  // For strings of one length.
  LUX_INLINE const uint8_t* at(size_t i) const { return data + i * stride; }
  LUX_INLINE math::ByteSpan operator[](size_t i) const {
    if (offsets == nullptr) return {at(i), size};
    return {data + (offsets[i] - offsets[0]), offsets[i + 1] - offsets[i]};
  }
};

struct ItemChunk {
  size_t first, count;
  std::array<DeviceItems, 5> inputs;  // in the order given
  std::array<uint8_t*, 2> outputs;    // with no gaps between the items
};

// A chunk of LuxClaims.
struct DeviceClaims {
  size_t count;
  DeviceItems keys, messages, signatures, commitments;
  math::ByteSpan context;
  uint8_t* verdicts;
};

using ItemOperands = std::initializer_list<LuxItems>;

inline bool strings_on_host(const LuxItems& items) {
  return items.pointers != nullptr || (items.data.size != 0 && !on_device(items.data));
}

// Where the chunks start and end. Each has at most `most` items, `most_copied` bytes from and to the host,
// and `most_each` bytes in one operand. A shared string does not count, and an item that fits no chunk has
// its own.
inline std::vector<size_t> chunk_ends(size_t count, size_t most, ItemOperands inputs, ItemOperands outputs,
                                      size_t most_copied, size_t most_each = SIZE_MAX) {
  const auto fits = [&](size_t begin, size_t end) {
    size_t copied = 0;
    for (const ItemOperands operands : {inputs, outputs}) {
      for (const LuxItems& items : operands) {
        const size_t bytes = is_shared(items) ? 0 : bytes_between(items, begin, end);
        if (bytes > most_each) return false;
        if (strings_on_host(items)) copied += bytes;
        if (items.offsets != nullptr) copied += (end - begin) * sizeof(uint64_t);
      }
    }
    return copied <= most_copied;
  };
  std::vector<size_t> ends{0};
  for (size_t first = 0; first < count; first = ends.back()) {
    const auto sizes = std::views::iota(size_t{1}, std::min(most, count - first) + 1);
    const size_t fitting =
        std::ranges::partition_point(sizes, [&](size_t size) { return fits(first, first + size); }) -
        sizes.begin();
    ends.push_back(first + std::max<size_t>(fitting, 1));
  }
  return ends;
}

template <class Stage>
DeviceItems stage_input(Stage& stage, const LuxItems& items, size_t first, size_t count) {
  if (items.pointers != nullptr) {
    return {stage.gather({items.pointers + first, count}, items.size), nullptr, items.size, items.size};
  }
  if (is_shared(items)) return {stage.input(items.data), nullptr, items.size, 0};
  const uint8_t* offsets = nullptr;
  if (items.offsets != nullptr) {
    offsets = stage.input(describe(items.offsets + first, (count + 1) * sizeof(uint64_t), LUX_MEMORY_HOST));
  }
  const size_t start = items.offsets != nullptr ? items.offsets[first] : first * items.stride;
  return {stage.input(slice(items.data, start, bytes_between(items, first, first + count))),
          reinterpret_cast<const uint64_t*>(offsets), items.size, items.stride};
}

template <class Stage>
uint8_t* stage_output(Stage& stage, const LuxItems& items, size_t first, size_t count) {
  if (items.pointers != nullptr) {
    return stage.scatter({const_cast<uint8_t* const*>(items.pointers) + first, count}, items.size);
  }
  return stage.output(slice(items.data, first * items.size, count * items.size));
}

template <class Stage>
ItemChunk stage_items(Stage& stage, size_t first, size_t count, ItemOperands inputs, ItemOperands outputs) {
  ItemChunk chunk{first, count, {}, {}};
  for (size_t i = 0; i < outputs.size(); ++i)
    chunk.outputs.at(i) = stage_output(stage, outputs.begin()[i], first, count);
  // The long strings come last, so that they cannot crowd the others out of the staging memory.
  for (const bool long_ones : {false, true}) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      const LuxItems& items = inputs.begin()[i];
      if ((items.size > LUX_MOST_POINTED_BYTES) == long_ones)
        chunk.inputs.at(i) = stage_input(stage, items, first, count);
    }
  }
  return chunk;
}

// run(inputs, outputs, each), where each(chunk, stage) hands a chunk of those operands to `body` as
// DeviceClaims.
template <class Stage, class Body, class Run>
void with_claim_operands(const LuxClaims& claims, const Body& body, const Run& run) {
  run({claims.keys, claims.messages, claims.signatures, claims.commitments, shared_item(claims.context)},
      {dense_items(claims.verdicts, claims.count)}, [&](const ItemChunk& chunk, Stage& stage) {
        const auto& [keys, messages, signatures, commitments, context] = chunk.inputs;
        body({chunk.count, keys, messages, signatures, commitments, context[0], chunk.outputs[0]}, stage);
      });
}

}  // namespace lux
