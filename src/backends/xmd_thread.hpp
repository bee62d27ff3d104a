// expand_message_xmd for a GPU thread that has one message. Its source defines LUX_SMALL_CODE.
#pragma once

#include "backends/big_endian.hpp"
#include "backends/unaligned.hpp"
#include "backends/xmd_suffix.hpp"
#include "math/hash/sha256.hpp"

namespace lux::xmd {

using math::kDigestBytes, math::Sha256;
using State = math::sha256::State<uint32_t>;
using Words = std::array<uint32_t, 16>;

inline constexpr size_t kBlockBytes = Sha256::kBlockBytes;

// The padded input of the hashes after the first, with zeros for the digest and the counter.
struct LaterInput {
  std::array<Words, Sha256::blocks(kDigestBytes + sizeof(XmdSuffix::bytes))> blocks{};
  uint32_t count;

  explicit LaterInput(const XmdSuffix& suffix) {
    size_t size = kDigestBytes;
    const auto put = [&](uint32_t byte) { blocks[size / 64][size % 64 / 4] |= byte << (24 - size % 4 * 8); };
    for (size_t i = XmdSuffix::kCounterAt; i < suffix.size; ++i, ++size) put(suffix.bytes[i]);
    put(Sha256::kMarker);
    count = Sha256::blocks(size);
    blocks[count - 1].back() = 8 * size;
  }
};

LUX_INLINE State compressed_in_line(State state, const Words& words) {
  math::sha256::compress(state, words);
  return state;
}

LUX_INLINE State compressed(const State& state, const Words& words) {
  return math::Flow<uint32_t>::call<compressed_in_line>(state, words);
}

// A block that lies wholly in a message, at any address.
LUX_INLINE Words whole_block(const uint8_t* bytes) {
  Words words;
  LUX_UNROLL
  for (size_t i = 0; i < words.size(); ++i) words[i] = read_big_endian<uint32_t, 1>(bytes + 4 * i)[0];
  return words;
}

// After the zeros that precede a message. The compiler works it out.
LUX_INLINE State first_state() { return compressed_in_line(math::sha256::initial<uint32_t>(), {}); }

// The rest of the input whose hash is the RFC's b_0.
struct SeedInput {
  const uint8_t* message;
  uint64_t length;
  const XmdSuffix& suffix;

  LUX_INLINE uint64_t blocks() const { return Sha256::blocks(length + suffix.size); }

  LUX_INLINE Words operator[](uint64_t block) const {
    const uint64_t start = block * kBlockBytes, size = length + suffix.size;
    if (start + kBlockBytes <= length) return whole_block(message + start);
    Words words;
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < words.size(); ++i) {
      uint32_t word = 0;
      for (uint64_t at = start + 4 * i; at < start + 4 * i + 4; ++at) {
        word = word << 8 | (at < length  ? message[at]
                            : at < size  ? suffix.bytes[at - length]
                            : at == size ? Sha256::kMarker
                                         : 0);
      }
      words[i] = word;
    }
    if (block + 1 == blocks()) {
      const auto bits = Sha256::tags(math::message(kBlockBytes + size));
      words[14] = bits[0];
      words[15] = bits[1];
    }
    return words;
  }
};

// Writes b_1 and the later digests to `out`, which is 16-byte aligned.
LUX_INLINE void write_digests(const State& first, const LaterInput& later, uint32_t digests, uint8_t* out) {
  State state{};
  for (uint32_t round = 0; round < digests; ++round) {
    Words words = later.blocks[0];
    LUX_UNROLL
    for (size_t j = 0; j < state.size(); ++j) words[j] = first[j] ^ state[j];
    words[state.size()] |= (round + 1) << 24;
    state = compressed(math::sha256::initial<uint32_t>(), words);
    for (uint32_t block = 1; block < later.count; ++block) state = compressed(state, later.blocks[block]);
    store_aligned(out + round * kDigestBytes, Sha256::digest(state));
  }
}

}  // namespace lux::xmd
