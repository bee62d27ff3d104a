// What the threshold calls share.
#pragma once

#include <atomic>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "common/host.hpp"
#include "core/route.hpp"
#include "math/signature/secp256k1.hpp"
#include "os/os.hpp"

namespace lux::core {

struct NamedBuffer {
  LuxBuffer buffer;
  const char* name;
};

// No output may overlap an input or another output.
inline void require_apart(std::initializer_list<NamedBuffer> outputs,
                          std::initializer_list<LuxBuffer> inputs) {
  for (const NamedBuffer& output : outputs) {
    for (const LuxBuffer& input : inputs)
      require(!overlap(output.buffer, input), output.name, " overlaps an input");
    for (const NamedBuffer& other : std::span(outputs.begin(), &output)) {
      require(!overlap(output.buffer, other.buffer), output.name, " overlaps ", other.name);
    }
  }
}

// The estimate for route() of a call that does too little to send its data, or its secrets, to a GPU.
inline double cpu_first(const Route& candidate) { return candidate.table.backend == LUX_BACKEND_CPU ? 0 : 1; }

// The first two items, the earlier first, that have the same public key_of(i) and for which conflict(a, b)
// holds. Its negation must be an equivalence. The table's hash is seeded, so chosen keys cannot slow it.
template <class KeyOf, class Conflict>
std::optional<std::pair<size_t, size_t>> find_conflict(size_t count, const KeyOf& key_of,
                                                       const Conflict& conflict) {
  using Key = math::secp256k1::Integer<uint64_t>;
  if (count < 2) return std::nullopt;
  Key seed;
  os::fill_random(seed.data(), sizeof seed);
  std::vector<std::atomic<size_t>> slots(std::bit_ceil(2 * count));  // an item's index plus 1
  const auto first_with_key = [&](size_t item) {
    const Key key = key_of(item);
    const auto low = math::wide_product(key[0] + seed[0], key[1] + seed[1]),
               high = math::wide_product(key[2] + seed[2], key[3] + seed[3]);
    for (size_t slot = low[0] + low[1] + high[0] + high[1];; ++slot) {
      size_t held = 0;
      if (slots[slot & (slots.size() - 1)].compare_exchange_strong(held, item + 1)) return item;
      if (key_of(held - 1) == key) return held - 1;
    }
  };
  std::atomic<bool> found = false;
  parallel_ranges(count, 2048, [&](size_t begin, size_t end) {
    for (size_t item = begin; item < end; ++item) {
      if (const size_t other = first_with_key(item); other != item && conflict(other, item)) found = true;
    }
  });
  if (!found) return std::nullopt;
  // Again in order, since the threads' race decides which pair they meet.
  std::ranges::fill(slots, 0);
  for (size_t item = 0;; ++item) {
    if (const size_t other = first_with_key(item); other != item && conflict(other, item))
      return std::pair(other, item);
  }
}

}  // namespace lux::core
