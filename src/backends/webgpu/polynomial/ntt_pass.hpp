// One pass of a transform, with a tile of whole columns to a group.
#pragma once

#include "backends/ntt_tables.hpp"
#include "backends/ntt_tile.hpp"
#include "backends/webgpu/polynomial/polynomial.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::polynomial {

// A tile is all of a group's workgroup memory.
inline constexpr uint32_t kTileBits = 9, kTileSize = 1U << kTileBits, kTileThreads = kTileSize / 4;

// Each half of an element lies in a plane of its own.
template <class F>
struct Tile {
  using Field = F;
  using Integer = typename F::Integer;
  using Half = std::array<uint32_t, kSlotBytes / 4>;
  using Planes = std::array<std::array<uint8_t, kTileSize * kSlotBytes>, 2>;

  uint32_t place, thread;
  const Integer* corrections;

  uint32_t index() const { return place; }

  template <class Body>
  void share(uint32_t count, const Body& body) const {
    LUX_NO_UNROLL
    for (uint32_t first = 0; first < count; first += kTileThreads) body(first + thread);
    barrier();
  }

  static uint8_t* half(uint32_t slot, size_t plane) { return workgroup<Planes>()[plane].data() + slot; }

  static Integer get(uint32_t slot) {
    return std::bit_cast<Integer>(
        std::array{load_aligned<Half>(half(slot, 0)), load_aligned<Half>(half(slot, 1))});
  }

  static void put(uint32_t slot, const Integer& value) {
    store_aligned(half(slot, 0), math::part<4>(value));
    store_aligned(half(slot, 1), math::part<4, 4>(value));
  }

  Integer shrink(const math::Loose<F>& sum) const {
    return sum.shrunk([&](uint32_t i) { return load_aligned<Integer>(corrections + i); });
  }
};

// An element of a tile, and its index in the array.
struct TilePlace {
  uint32_t row, column, index;

  // Element i in the order of memory.
  static TilePlace of(const NttSide& side, uint32_t tile, uint32_t i) {
    const uint32_t column_bits = kTileBits - side.row_bits;
    const bool along_rows = side.row_place == 0;
    const uint32_t row = along_rows ? side.row_offset(i & low_mask(side.row_bits)) : i >> column_bits;
    const uint32_t column = along_rows ? i >> side.row_bits : i & low_mask(column_bits);
    return {row, column, side.row_offset(row) | side.column_offset(tile << column_bits | column)};
  }
};

template <class F>
struct Pass {
  static constexpr uint32_t kThreads = kTileThreads;
  using Integer = typename F::Integer;

  alignas(16) TurnFactor<F> turn;
  uint32_t row_bits, column_bits;
  NttTwists before, after;
  bool is_last;
  NttSide from, to;
  uint32_t first_tile, count;  // The arrays hold `count` elements, from that tile of the pass on.
  const Integer* input;
  Integer* output;
  StepTable<F> steps;
  FactorTable<TwistFactor<F>> twists;
  const Integer* corrections;

  void operator()(uint32_t group, uint32_t thread) const {
    const Tile<F> tile{first_tile + group, thread, corrections};
    each_element(from, group, thread, [&](uint32_t slot, uint32_t index) {
      tile.put(slot, load_aligned<Integer>(input + std::min(index, count - 1)));
    });
    barrier();
    run_tile(*this, tile);
    each_element(to, group, thread, [&](uint32_t slot, uint32_t index) {
      if (index < count) store_aligned(output + index, tile.get(slot));
    });
  }

  template <class Move>
  void each_element(const NttSide& side, uint32_t group, uint32_t thread, const Move& move) const {
    math::unrolled<kTileSize / kThreads>([&](uint32_t i) {
      const TilePlace place = TilePlace::of(side, group, i * kThreads + thread);
      move(slot_of(place.row << column_bits | place.column), place.index);
    });
  }
};

// Moves some tiles' elements, as far as they lie in one window of an array, to or from a pass's own order.
struct MoveTiles {
  static constexpr uint32_t kThreads = 256;
  using Element = std::array<uint32_t, kBytes / 4>;

  NttSide side;
  uint32_t first_tile, window_start, window_size;
  bool gathers;
  Element *window, *packed;

  // Where `packed` has a row and a column.
  static NttSide packed_side(uint32_t row_bits) { return {row_bits, 0, false, 0}; }

  void operator()(uint32_t item) const {
    const TilePlace place = TilePlace::of(side, first_tile + item / kTileSize, item % kTileSize);
    const uint32_t index = place.index - window_start;
    if (index >= window_size) return;
    Element* const own =
        packed + (item / kTileSize * kTileSize + (place.column << side.row_bits) + place.row);
    if (gathers) {
      store_aligned(own, load_aligned<Element>(window + index));
    } else {
      store_aligned(window + index, load_aligned<Element>(own));
    }
  }
};

// The tables of 2^32 points fit the smallest binding only with shorter columns.
template <class Prime>
NttTables<Prime> tables_of(const LuxTransform& transform) {
  return {transform, transform.bits < 32 ? kTileBits : kTileBits - 2};
}

}  // namespace lux::webgpu::polynomial
