// Where each level lies in the tree of lux_merkle_build().
#pragma once

#include <lux/gpu/zk/poseidon.h>

#include <array>

namespace lux {

inline constexpr size_t kElementBytes = sizeof(LuxFr256);

// In elements. The depth is at most LUX_MERKLE_MAX_DEPTH.
class MerkleLevels {
 public:
  constexpr MerkleLevels(size_t leaf_count, uint32_t depth) : depth_(depth) {
    for (size_t level = 0, size = leaf_count; level <= depth; ++level, size -= size / 2) {
      starts_[level + 1] = starts_[level] + size;
    }
  }

  constexpr uint32_t depth() const { return depth_; }
  constexpr size_t start(uint32_t level) const { return starts_[level]; }
  constexpr size_t size(uint32_t level) const { return starts_[level + 1] - starts_[level]; }
  constexpr size_t nodes() const { return starts_[depth_ + 1]; }

 private:
  uint32_t depth_;
  std::array<size_t, LUX_MERKLE_MAX_DEPTH + 2> starts_{};
};

// Whether a tree of this depth has that leaf.
constexpr bool has_leaf(uint32_t depth, uint64_t index) { return depth >= 64 || index >> depth == 0; }

}  // namespace lux
