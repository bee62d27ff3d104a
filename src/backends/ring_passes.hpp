// Cuts a ring transform into passes for a GPU. A *pass* takes each tile of a polynomial through up to three
// rounds. A thread holds 16 words, whose indices differ in the round's four bits; between rounds the words
// change hands in the block's memory.
#pragma once

#include <array>

#include "backends/ring_tables.hpp"

namespace lux::ring {

inline constexpr uint32_t kTileBits = 12, kThreadWords = 16;

using ThreadWords = std::array<uint64_t, kThreadWords>;

// Rows of 2^column_bits words, 2^row_shift apart. A polynomial has at most 2^32 words.
struct TileMap {
  uint32_t tile_bits, column_bits, row_shift;

  LUX_INLINE uint32_t offset(uint32_t word) const {
    return (word >> column_bits << row_shift) + (word & ((1U << column_bits) - 1));
  }
  LUX_INLINE uint32_t start(uint32_t tile) const {
    const uint32_t across = row_shift - column_bits, column = tile & ((1U << across) - 1);
    return ((tile - column) << tile_bits) + (column << column_bits);
  }
};

// A *layout* is the lowest of the four bits of a tile's index in which a thread's words differ. Values are
// read and written in the least one that moves whole cache lines.
inline constexpr uint32_t kValueLayout = 4;

// The pass's side that faces the coefficients, or the values.
struct PassSide {
  TileMap map;
  uint32_t layout;
  size_t stride;  // between a thread's words
};

struct Round {
  uint32_t layout, stages;
  uint32_t subtree_shift;  // from a word's place in the polynomial to its subtree
  uint32_t row_subtrees;   // those that lie between two rows of 256 words, in a pass that reorders
  size_t first_factor;     // from the pass's
};

struct Pass {
  const Prime* primes;
  const uint64_t* factors;  // of the first prime's lowest round here
  const uint64_t* input;
  uint64_t* output;
  size_t prime_factors, own_factors;  // of a prime: all, and those of these rounds
  uint32_t bits;
  Round partial;    // the transform's top round, if it is here and has fewer than four stages
  Round rounds[3];  // the others, in the order in which they run
  uint32_t round_count;
  PassSide upper, lower;
  bool by_element;  // Blocks that run together take one tile of many elements, and so share their factors.
  bool scales;      // It ends an inverse transform.
  bool bottom;      // It has the last round.
  bool reorders;    // The lower side is in natural order.
};

inline PassSide side_of(const TileMap& map, uint32_t layout) {
  return {map, layout, map.offset(1U << layout)};
}

// The pass of `count` rounds whose lowest is `last`, in the forward direction.
inline Pass make_pass(const RingTables& tables, uint32_t last, uint32_t count, bool natural) {
  constexpr uint32_t kRoundBits = RingTables::kRoundBits;
  const uint32_t tile_bits = std::min(tables.bits, kTileBits), low = kRoundBits * last;
  const uint32_t row_bits = std::min(kRoundBits * count, tables.bits - low);
  Pass pass{};
  pass.primes = tables.primes;
  pass.factors = tables.factors + tables.round_start(last) * tables.factor_words;
  pass.prime_factors = tables.prime_factors;
  pass.own_factors = tables.round_start(last + count) - tables.round_start(last);
  pass.bits = tables.bits;
  pass.bottom = last == 0;
  pass.reorders = pass.bottom && natural;
  pass.by_element = pass.bottom && tables.bits - tile_bits < 16;  // A grid's y is below 2^16.

  TileMap upper{tile_bits, tile_bits, tile_bits}, lower = upper;
  if (!pass.bottom) {
    upper = lower = {tile_bits, tile_bits - row_bits, low};
  } else if (natural && tile_bits < tables.bits) {
    // The subtrees of a tile differ in the top bits of their places, which become the low bits of the
    // values'.
    upper = {tile_bits, row_bits, tables.bits - (tile_bits - row_bits)};
    lower = {tile_bits, tile_bits - row_bits, tables.bits - row_bits};
  }
  const uint32_t lowest = pass.bottom ? 0 : upper.column_bits;
  for (uint32_t round = last + count; round-- > last;) {
    Round& made = tables.stages(round) < kRoundBits ? pass.partial : pass.rounds[pass.round_count];
    made.layout = std::min(lowest + kRoundBits * (round - last), tile_bits - kRoundBits);
    made.stages = tables.stages(round);
    made.subtree_shift = tables.bits - tables.depth(round);
    made.first_factor = tables.round_start(round) - tables.round_start(last);
    if (pass.bottom && upper.row_shift != upper.column_bits) {
      made.row_subtrees = ((1U << upper.row_shift) - (1U << upper.column_bits)) >> made.subtree_shift;
    }
    if (made.stages == kRoundBits) ++pass.round_count;
  }
  pass.upper = side_of(upper, (pass.partial.stages != 0 ? pass.partial : pass.rounds[0]).layout);
  pass.lower = side_of(lower, pass.bottom ? kValueLayout : lowest);
  return pass;
}

// From the top. A pass that is not the only one needs rows of 16 words or more for whole cache lines, which
// leaves room for two rounds, except at the bottom in bit-reversed order.
inline std::vector<Pass> make_passes(const RingTables& tables, bool natural) {
  const uint32_t rounds = tables.rounds(), bottom = rounds == 3 || (rounds % 2 == 1 && !natural) ? 3 : 2;
  std::vector<Pass> passes;
  for (uint32_t left = rounds; left > bottom;) {
    const uint32_t count = std::min(left - bottom, 2U);
    passes.push_back(make_pass(tables, left -= count, count, natural));
  }
  passes.push_back(make_pass(tables, 0, bottom, natural));
  return passes;
}

// The passes of a polynomial of more than 256 words, in the order in which they run.
struct PassChain {
  // In natural order, a cyclic transform is also the inverse for the inverse root, without the scale. That
  // has the same factors and reorders first, so it needs no memory but the output.
  static bool is_mirrored(const LuxRingTransform& transform, const RingTables& tables, bool natural,
                          bool in_place) {
    return !transform.negacyclic && natural && !in_place && transform.bits > kTileBits &&
           tables.factor_words == 1;
  }

  PassChain(const LuxRingTransform& transform, const RingTables& tables, bool natural, bool in_place)
      : passes(make_passes(tables, natural)),
        inverse(transform.inverse || is_mirrored(transform, tables, natural, in_place)),
        moves(natural && passes.size() > 1 && (!inverse || in_place)) {
    if (!inverse) return;
    std::ranges::reverse(passes);
    for (Pass& pass : passes) std::reverse(pass.rounds, pass.rounds + pass.round_count);
    passes.back().scales = transform.inverse;
  }

  // If `moves`, `room` is as large as the input.
  void connect(const uint64_t* input, uint64_t* room, uint64_t* output) {
    for (Pass& pass : passes) {
      pass.input = input;
      input = pass.output = moves && pass.bottom == inverse ? room : output;
    }
  }

  std::vector<Pass> passes;
  bool inverse;  // the direction of the kernels
  bool moves;    // A pass that reorders moves words between tiles, and so cannot work in place.
};

}  // namespace lux::ring
