// The batches of the hash rows, which the peers hash too.
#pragma once

#include <lux/gpu/hash.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "bench/case.hpp"

namespace lux::cli {

struct HashShape {
  const char* name;
  size_t length;
};

inline constexpr HashShape kShortMessages{"64B", 64}, kLongMessages{"1KiB", 1024};
// The batches that a peer's one thread is compared with.
inline constexpr size_t kPeerHashCounts[] = {1, 1024};

// Random messages. They repeat after an odd period, so that a large batch is quick to check.
class HashBatch {
 public:
  // reference(message, length, digest) hashes one message.
  template <class Reference>
  HashBatch(size_t length, size_t count, const Reference& reference)
      : data(length * count),
        digests(count * LUX_HASH_BYTES),
        expected_(std::min(count, kPeriod) * LUX_HASH_BYTES) {
    const size_t period = std::min(count, kPeriod) * length;
    std::generate_n(data.begin(), period, std::independent_bits_engine<std::mt19937, 8, uint16_t>());
    for (size_t at = period; at < data.size(); at += period) {
      std::copy_n(data.begin(), std::min(period, data.size() - at), &data[at]);
    }
    for (size_t i = 0; i * length < period; ++i)
      reference(&data[i * length], length, &expected_[i * LUX_HASH_BYTES]);
  }

  // As Workload::check.
  void check() {
    for (size_t at = 0; at < digests.size(); at += expected_.size()) {
      if (std::memcmp(&digests[at], expected_.data(), std::min(expected_.size(), digests.size() - at)) != 0) {
        throw std::runtime_error("a digest is wrong");
      }
    }
    std::ranges::fill(digests, 0);
  }

  std::vector<uint8_t> data, digests;

 private:
  static constexpr size_t kPeriod = 4099;

  std::vector<uint8_t> expected_;
};

}  // namespace lux::cli
