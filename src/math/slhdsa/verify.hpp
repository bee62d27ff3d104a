// slh_verify_internal (FIPS 205, algorithm 20) on a group of signatures, as rounds of independent hashes. A
// Crew runs a round on its lanes or threads, and returns when all of it is done:
//
//   each(jobs, body)           body(i)
//   hash(jobs, count, job)     job(i, pair) gives a Job on `count` nodes, and may put two of them in `pair`
//   chains(jobs, start, job)   takes the node at job(i).output from step start(i) to kLastStep
//
// Chains are 94% of a fast set's work and differ in length. A group has so many that a Crew can sort them,
// and give neighbouring lanes the same length.
#pragma once

#include "math/slhdsa/suite.hpp"

namespace lux::math::slhdsa {

template <class Suite>
using Node = typename Suite::template Node<typename Suite::Scalar>;

template <class Suite>
struct Job {
  typename Suite::template Tweak<typename Suite::Scalar> tweak;
  const Node<Suite>* input;
  Node<Suite>* output;
};

// One signature on its way to the top root.
template <class Suite>
struct Walk {
  // `key` and `signature` must stay.
  template <class Word>
  LUX_INLINE void start(const Shape& shape, const uint8_t* key, bool pure, ByteSpan context, ByteSpan message,
                        const uint8_t* signature) {
    const Prefix prefix = prefix_of(context);
    start<Word>(shape, key,
                Suite::template digest<Word>(digest_input(signature, key, pure, prefix, context, message)),
                signature);
  }

  template <class Word>
  LUX_INLINE void start(const Shape& shape, const uint8_t* key, const MessageDigest& of_message,
                        const uint8_t* signature) {
    digest = of_message;
    seed = Suite::template seed<Word>(key);
    bytes = signature;
    // Each index is the low bits of whole bytes.
    uint32_t end = (shape.fors_trees * shape.fors_height + 7) / 8 * 8;
    const auto next = [&](uint32_t count) {
      end += (count + 7) / 8 * 8;
      return digest_bits(end - count, count);
    };
    first_tree = next((shape.layers - 1) * shape.tree_height);
    first_leaf = next(shape.tree_height);
  }

  // Big-endian, and within eight bytes.
  LUX_INLINE uint64_t digest_bits(uint32_t first, uint32_t count) const {
    uint64_t value = 0;
    for (uint32_t i = first / 8; i < (first + count + 7) / 8; ++i) value = value << 8 | digest[i];
    return value >> (0 - first - count) % 8 & ((uint64_t{1} << count) - 1);
  }

  // Node `place` of the signature.
  LUX_INLINE Node<Suite> given(uint32_t place) const { return Suite::node(bytes + place * kNodeBytes); }

  // Algorithm 8: the step at which the signature of `root` shows a chain.
  LUX_INLINE uint32_t chain_start(uint32_t chain) const {
    if (chain < kMessageChains) return Suite::byte(root, chain / 2) >> (chain % 2 == 0 ? 4 : 0) & kLastStep;
    using Scalar = typename Suite::Scalar;
    constexpr Scalar kOnes = ~Scalar{0} / 0xFF, kLowHalves = kOnes * 0x0F;
    uint32_t checksum = kMessageChains * kLastStep;
    for (const Scalar word : root)
      checksum -= ((word & kLowHalves) + (word >> 4 & kLowHalves)) * kOnes >> (8 * sizeof word - 8);
    return checksum >> 4 * (kChains - 1 - chain) & kLastStep;
  }

  // Of the key pair that signs at `layer`; that of layer 0 also has the FORS trees.
  LUX_INLINE Address address(const Shape& shape, uint32_t layer, Address::Type type) const {
    const uint32_t leaf =
        layer == 0 ? first_leaf
                   : first_tree >> (layer - 1) * shape.tree_height & ((1U << shape.tree_height) - 1);
    return {layer, first_tree >> layer * shape.tree_height, type, leaf, 0, 0};
  }

  // The hash that replaces `node`, at `height` above leaf at.index, by its parent. Its path starts at `path`.
  LUX_INLINE Job<Suite> climb(Address at, uint32_t height, uint32_t path, Node<Suite>& node,
                              Node<Suite>* pair) const {
    const uint32_t side = at.index >> height & 1;
    pair[side] = node;
    pair[1 - side] = given(path + height);
    at.height = height + 1;
    at.index >>= at.height;
    return {Suite::tweak(seed, at), pair, &node};
  }

  LUX_INLINE bool ends_at_root_of(const uint8_t* key) const {
    const Node<Suite> wanted = Suite::node(key + kNodeBytes);
    typename Suite::Scalar difference = 0;
    for (size_t i = 0; i < root.size(); ++i) difference |= root[i] ^ wanted[i];
    return difference == 0;
  }

  const uint8_t* bytes;
  typename Suite::Seed seed;
  MessageDigest digest;
  uint64_t first_tree;
  uint32_t first_leaf;
  Node<Suite> root;            // of the last tree that was climbed
  Node<Suite> nodes[kChains];  // one for each FORS tree, and later for each chain
};

// Algorithm 17.
template <class Suite, class Crew>
LUX_INLINE void climb_fors(Crew& crew, const Shape& shape, Walk<Suite>* walks, uint32_t count) {
  const uint32_t trees = shape.fors_trees;
  LUX_NO_UNROLL
  for (uint32_t level = 0; level <= shape.fors_height; ++level) {
    crew.hash(count * trees, level == 0 ? 1 : 2, [&](uint32_t i, Node<Suite>* pair) {
      Walk<Suite>& walk = walks[i / trees];
      const uint32_t tree = i % trees;
      Address at = walk.address(shape, 0, Address::kForsTree);
      at.index = tree << shape.fors_height | walk.digest_bits(tree * shape.fors_height, shape.fors_height);
      if (level != 0) return walk.climb(at, level - 1, shape.fors_part(tree) + 1, walk.nodes[tree], pair);
      pair[0] = walk.given(shape.fors_part(tree));
      return Job<Suite>{Suite::tweak(walk.seed, at), pair, &walk.nodes[tree]};
    });
  }
  crew.hash(count, trees, [&](uint32_t i, Node<Suite>*) {
    Walk<Suite>& walk = walks[i];
    return Job<Suite>{Suite::tweak(walk.seed, walk.address(shape, 0, Address::kForsRoots)), walk.nodes,
                      &walk.root};
  });
}

// Algorithms 8 and 11.
template <class Suite, class Crew>
LUX_INLINE void climb_layer(Crew& crew, const Shape& shape, uint32_t layer, Walk<Suite>* walks,
                            uint32_t count) {
  const uint32_t part = shape.layer_part(layer);
  crew.each(count * kChains, [&](uint32_t i) {
    walks[i / kChains].nodes[i % kChains] = walks[i / kChains].given(part + i % kChains);
  });
  crew.chains(
      count * kChains, [&](uint32_t i) { return walks[i / kChains].chain_start(i % kChains); },
      [&](uint32_t i) {
        Walk<Suite>& walk = walks[i / kChains];
        Address at = walk.address(shape, layer, Address::kWotsHash);
        at.height = i % kChains;
        return Job<Suite>{Suite::tweak(walk.seed, at), &walk.nodes[at.height], &walk.nodes[at.height]};
      });
  LUX_NO_UNROLL
  for (uint32_t level = 0; level <= shape.tree_height; ++level) {
    crew.hash(count, level == 0 ? kChains : 2, [&](uint32_t i, Node<Suite>* pair) {
      Walk<Suite>& walk = walks[i];
      const Address key = walk.address(shape, layer, Address::kWotsKey);
      if (level == 0) return Job<Suite>{Suite::tweak(walk.seed, key), walk.nodes, &walk.root};
      return walk.climb({layer, key.tree, Address::kTree, 0, 0, key.pair}, level - 1, part + kChains,
                        walk.root, pair);
    });
  }
}

// Takes started walks to the roots that their signatures claim.
template <class Suite, class Crew>
LUX_INLINE void climb_all(Crew& crew, const Shape& shape, Walk<Suite>* walks, uint32_t count) {
  climb_fors(crew, shape, walks, count);
  LUX_NO_UNROLL
  for (uint32_t layer = 0; layer < shape.layers; ++layer) climb_layer(crew, shape, layer, walks, count);
}

}  // namespace lux::math::slhdsa
