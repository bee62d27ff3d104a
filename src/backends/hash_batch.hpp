// A batch of messages as a GPU backend cuts it into parts, and as its kernels see one.
#pragma once

#include "common/buffer.hpp"
#include "common/message_layout.hpp"
#include "math/hash/blake3.hpp"

namespace lux::hashing {

// What a message takes on the device beside its bytes.
inline constexpr size_t kOverhead = math::kDigestBytes + sizeof(uint64_t);
// With longer messages a chunk of the pipeline has too few to keep the device busy.
inline constexpr size_t kLongestStreamed = size_t{32} << 10;
// The most of a host's batch that is otherwise on the device at once: a power of two, for BLAKE3's subtrees.
inline constexpr size_t kPieceBytes = size_t{256} << 20;

struct ByteRange {
  const uint8_t* data;
  size_t size;
};

struct DeviceBatch {
  ByteRange bytes;
  uint64_t origin;  // the offset of bytes.data, as the layout counts
  MessageLayout layout;
  uint8_t* digests;
  // Set for a subtree of a BLAKE3 message.
  uint64_t first_chunk = 0;
  bool root = true;

  LUX_INLINE const uint8_t* message(size_t i) const { return bytes.data + (layout.start(i) - origin); }
  LUX_INLINE uint8_t* digest(size_t i) const { return digests + i * math::kDigestBytes; }
};

// Messages [begin, end) of a batch whose offsets, if any, are in host memory.
struct Part {
  Part(const LuxMessages& all, const LuxBuffer& all_digests, size_t begin, size_t end)
      : digests(slice(all_digests, begin * math::kDigestBytes, (end - begin) * math::kDigestBytes)),
        longest(all.longest),
        count(end - begin) {
    const MessageLayout layout = MessageLayout::of(all);
    data = slice(all.data, layout.start(begin), layout.start(end) - layout.start(begin));
    if (layout.offsets == nullptr) return;
    offsets = slice(all.offsets, begin * sizeof(uint64_t), (count + 1) * sizeof(uint64_t));
    origin = layout.start(begin);
  }

  DeviceBatch at(const uint8_t* data_copy, const uint8_t* offsets_copy, uint8_t* results) const {
    return {{data_copy, data.size},
            origin,
            {reinterpret_cast<const uint64_t*>(offsets_copy), longest, count},
            results};
  }

  LuxBuffer data{}, offsets{}, digests;
  uint64_t origin = 0, longest;
  size_t count;
};

// Where the part that starts at `begin` ends, if it takes at most `bytes` on the device or is one message.
inline size_t part_end(const MessageLayout& layout, size_t begin, size_t bytes) {
  const uint64_t most = layout.weight(begin, kOverhead) + bytes;
  const size_t end = layout.reaching(most, kOverhead);
  return layout.weight(end, kOverhead) > most && end > begin + 1 ? end - 1 : end;
}

// The subtree of a BLAKE3 message that starts at its byte `offset`.
inline DeviceBatch subtree_at(ByteRange bytes, uint64_t offset, uint8_t* value) {
  return {bytes, 0, {nullptr, bytes.size, 1}, value, math::blake3::subtree(offset, bytes.size).chunk, false};
}

}  // namespace lux::hashing
