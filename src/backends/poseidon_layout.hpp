// Poseidon2's chains and Merkle paths as the C API holds them, for all backends.
//
// The formulas work on `Ways` values of a Field, of any number of lanes, and take functions that give each
// way's operands.
#pragma once

#include <lux/gpu/plugin/poseidon.h>

#include <vector>

#include "backends/unaligned.hpp"
#include "common/buffer.hpp"
#include "common/host.hpp"
#include "common/merkle_levels.hpp"
#include "common/per_process.hpp"
#include "math/hash/poseidon2.hpp"

namespace lux::poseidon {

using math::poseidon2::Keys;
using math::poseidon2::Prime;

// The same bytes whatever the Limb.
template <class Limb>
struct alignas(16) Constants {
  using F = math::MontgomeryField<Prime, Limb>;

  Keys<F> keys;
  std::array<LuxFr256, LUX_MERKLE_MAX_DEPTH> zero_roots;  // by depth
};

inline const Constants<uint64_t>& constants() {
  using Table = Constants<uint64_t>;
  static constinit std::atomic<Table*> table{nullptr};
  return lazily(table, [] {
    auto made = std::make_unique<Table>(math::poseidon2::derive_keys());
    std::array<Table::F, 1> node{};
    for (LuxFr256& root : made->zero_roots) {
      store(&root, to_integer(node[0]));
      node = math::poseidon2::compress(node, node, made->keys);
    }
    return made;
  });
}

// A LuxChains, at addresses that the backend can read.
struct Chains {
  size_t count, rate, array_count, row;
  size_t held;  // by each array
  std::array<const uint8_t*, LUX_POSEIDON2_MAX_COLUMNS> arrays;
  const void* padding;

  // The chains from `first` on. place(buffer) gives the address of a part of an array.
  template <class Place>
  Chains(const LuxChains& all, size_t first, size_t size, const LuxFr256* zero_roots, const Place& place)
      : count(size),
        rate(all.rate),
        array_count(all.array_count),
        row(all.row),
        held(std::min(size * row, all.arrays[0].size / kElementBytes - first * row)),
        arrays{},
        padding(zero_roots + all.padding_depth) {
    for (size_t i = 0; i < array_count; ++i) {
      arrays[i] = place(slice(all.arrays[i], first * row * kElementBytes, held * kElementBytes));
    }
  }

  LUX_INLINE const void* element(size_t chain, size_t position) const {
    const bool rows = array_count == 1;
    const size_t index = rows ? chain * row + position : chain;
    if (position >= array_count * row || index >= held) return padding;
    return arrays[rows ? 0 : position] + index * kElementBytes;
  }
};

// element(way, position) is an F::Integer.
template <size_t Ways, class F, class Element>
LUX_FORMULA auto hash_chains(size_t rate, const Element& element, const Keys<F>& keys) {
  std::array<F, Ways> states{};
  LUX_NO_UNROLL
  for (size_t position = 0; position < rate; ++position) {
    const auto next = math::make_array<Ways>(
        [&](size_t way) LUX_INLINE_LAMBDA { return F::from_integer(element(way, position)); });
    states = position == 0 ? next : math::poseidon2::compress(states, next, keys);
  }
  return math::make_array<Ways>([&](size_t way) LUX_INLINE_LAMBDA { return to_integer(states[way]); });
}

inline constexpr uint64_t kAmongZeros = UINT64_MAX;

// Where a tree holds the sibling of a leaf's ancestor on `level`, which is below the depth.
LUX_INLINE uint64_t sibling_place(const MerkleLevels& levels, uint64_t leaf, uint32_t level) {
  const uint64_t index = (leaf >> level) ^ 1;
  return index < levels.size(level) ? levels.start(level) + index : kAmongZeros;
}

LUX_INLINE const void* sibling(const uint8_t* tree, const MerkleLevels& levels, const LuxFr256* zero_roots,
                               uint64_t leaf, uint32_t level) {
  const uint64_t place = sibling_place(levels, leaf, level);
  if (place == kAmongZeros) return zero_roots + level;
  return tree + place * kElementBytes;
}

LUX_INLINE uint64_t read_index(const uint8_t* indices, size_t item) {
  uint64_t index = 0;
  memcpy(&index, indices + item * sizeof index, sizeof index);
  return index;
}

// lux_merkle_paths(), all in host memory.
inline void copy_paths(const uint8_t* tree, const MerkleLevels& levels, const uint8_t* indices, size_t count,
                       uint8_t* paths) {
  const LuxFr256* zero_roots = constants().zero_roots.data();
  parallel_ranges(count, 256, [&](size_t begin, size_t end) {
    for (size_t item = begin; item < end; ++item) {
      for (uint32_t level = 0; level < levels.depth(); ++level) {
        std::memcpy(paths + (item * levels.depth() + level) * kElementBytes,
                    sibling(tree, levels, zero_roots, read_index(indices, item), level), kElementBytes);
      }
    }
  });
}

// The same into any memory. upload(paths, from) copies from the host to the device.
template <class Upload>
void copy_paths(const uint8_t* tree, const MerkleLevels& levels, const uint8_t* indices, size_t count,
                const LuxBuffer& paths, const Upload& upload) {
  if (!on_device(paths)) return copy_paths(tree, levels, indices, count, bytes_of(paths));
  std::vector<uint8_t> staged(paths.size);
  copy_paths(tree, levels, indices, count, staged.data());
  upload(paths, describe(staged.data(), staged.size(), LUX_MEMORY_HOST));
}

// A LuxPathClaims, at addresses that the backend can read.
struct Claims {
  size_t count;
  uint32_t depth;
  const uint8_t *root, *leaves, *indices, *paths;

  // The claims from `first` on, with `place` as for Chains.
  template <class Place>
  Claims(const LuxPathClaims& all, size_t first, size_t size, const Place& place)
      : count(size), depth(all.depth), root(place(all.root)) {
    const auto items = [&](const LuxBuffer& array, size_t each) {
      return place(slice(array, first * each, size * each));
    };
    leaves = items(all.leaves, kElementBytes);
    indices = items(all.indices, sizeof(uint64_t));
    paths = items(all.paths, depth * kElementBytes);
  }

  // Step 0 is the leaf, and the rest are its path.
  LUX_INLINE const void* element(size_t item, uint32_t step) const {
    return step == 0 ? leaves + item * kElementBytes : paths + (item * depth + step - 1) * kElementBytes;
  }
};

// Masks: whether a claim's elements are all below r and lead to `root`. element(way, step) is as for Claims,
// and is_right(way, level) is the mask of that bit of the index.
template <size_t Ways, class F, class Element, class IsRight>
LUX_FORMULA auto lead_to(const typename F::Integer& root, uint32_t depth, const Element& element,
                         const IsRight& is_right, const Keys<F>& keys) {
  using Limb = typename F::Limb;
  auto canonical = math::make_array<Ways>([](size_t) LUX_INLINE_LAMBDA { return ~math::limb_of<Limb>(0); });
  std::array<F, Ways> nodes{};
  LUX_NO_UNROLL
  for (uint32_t step = 0; step <= depth; ++step) {
    std::array<F, Ways> left, right;
    math::unrolled<Ways>([&](size_t way) LUX_INLINE_LAMBDA {
      const typename F::Integer integer = element(way, step);
      canonical[way] = canonical[way] & math::is_below(integer, F::modulus());
      const F next = F::from_integer(integer);
      const Limb swapped = step == 0 ? math::limb_of<Limb>(0) : is_right(way, step - 1);
      left[way] = select(swapped, next, nodes[way]);
      right[way] = select(swapped, nodes[way], next);
    });
    nodes = step == 0 ? right : math::poseidon2::compress(left, right, keys);
  }
  return math::make_array<Ways>([&](size_t way) LUX_INLINE_LAMBDA {
    return canonical[way] & math::is_equal(to_integer(nodes[way]), root);
  });
}

// One GPU thread's verdict. read(address) gives the element there.
template <class F, class Read>
LUX_INLINE uint8_t verdict_on(const Claims& claims, size_t item, const Read& read, const Keys<F>& keys) {
  const uint64_t index = read_index(claims.indices, item);
  const auto element = [&](size_t, uint32_t step)
                           LUX_INLINE_LAMBDA { return read(claims.element(item, step)); };
  const auto is_right = [&](size_t, uint32_t level) LUX_INLINE_LAMBDA {
    return math::low_bit_mask(static_cast<uint32_t>(index >> level));
  };
  const uint32_t right = lead_to<1>(read(claims.root), claims.depth, element, is_right, keys)[0];
  return right != 0 && has_leaf(claims.depth, index) ? 1 : 0;
}

}  // namespace lux::poseidon
