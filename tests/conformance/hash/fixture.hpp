#pragma once

#include <lux/gpu/hash.h>

#include "support/target.hpp"

namespace lux::test {

inline constexpr LuxHash kHashes[] = {LUX_HASH_KECCAK256, LUX_HASH_BLAKE3, LUX_HASH_SHA256};

using Lengths = std::vector<size_t>;

// Messages end to end.
struct Messages {
  Messages() = default;
  // Random bytes.
  explicit Messages(const Lengths& sizes);

  void add(std::span<const uint8_t> message);
  size_t count() const { return lengths.size(); }
  LuxBuffer data_buffer() const { return lux_host_buffer(data.data(), data.size()); }
  LuxBuffer offsets_buffer() const {
    return lux_host_buffer(offsets.data(), offsets.size() * sizeof(uint64_t));
  }
  // By the reference hashes.
  const Bytes& expected(LuxHash hash) const;

  Bytes data;
  Lengths lengths;
  std::vector<uint64_t> offsets{0};

 private:
  mutable Bytes expected_[std::size(kHashes)];
};

// Seeded, and spread evenly over the orders of magnitude below 2^bits.
Lengths mixed_lengths(size_t count, unsigned bits);

class Hashes : public OnTarget {
 protected:
  // That `digests` are those of `messages`.
  static testing::AssertionResult right(LuxHash hash, const Messages& messages, const Bytes& digests);

  // Through lux_hash_batch(), with every buffer in `memory`.
  Bytes hash_in(LuxMemory memory, LuxHash hash, const Messages& messages);
  // Through lux/gpu.h, which has no SHA-256.
  Bytes hash_by_lengths(LuxHash hash, const Messages& messages);
  // Every hash, in host and in device memory.
  void expect_right_everywhere(const Messages& messages);

  LuxBuffer copy_to(LuxMemory memory, const LuxBuffer& host) { return upload(memory, host.data, host.size); }
};

}  // namespace lux::test
