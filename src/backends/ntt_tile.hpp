// What a group of a GPU's threads does to a tile of whole columns, in one pass of a transform.
//
// A Job has the tile's row_bits and column_bits, the pass's twists `before` and `after`, the tables `steps`,
// `twists` and `turn` of ntt_tables.hpp, and is_last: only then are the results below the modulus.
//
// A Tile holds any integers of its Field's size, which get() and put() reach by slot. index() is its place in
// the pass, and shrink() is Loose::shrunk(). share(count, body) calls body(i) for each i below `count`, at
// least one on each of the group's threads, which then meet.
#pragma once

#include "backends/fields.hpp"
#include "math/field/loose.hpp"
#include "math/polynomial/butterfly.hpp"

namespace lux {

inline constexpr uint32_t kSlotBytes = 16;

// The byte offset of element (row << column_bits) + column. Eight threads reach different banks in every
// step, and also along a row, a column or a reversed one. The slot of a ^ b is that of a, ^ that of b.
LUX_INLINE uint32_t slot_of(uint32_t element) {
  return (element ^ (0x5630 >> (element >> 1 & 12) & 7) ^ element >> 7) * kSlotBytes;
}

// Multiplies each element by its twists, of which there are at most `Most`.
template <uint32_t Most, class Job, class Tile>
LUX_INLINE void twist_tile(const Job& job, Tile& tile, const NttTwists& twists) {
  if (twists.count == 0) return;
  tile.share(1U << (job.row_bits + job.column_bits), [&](uint32_t i) LUX_INLINE_LAMBDA {
    const uint32_t row = i & low_mask(job.row_bits), column = i >> job.row_bits;
    const uint32_t slot = slot_of(row << job.column_bits | column);
    auto x = tile.get(slot);
    math::unrolled<Most>([&](uint32_t t) LUX_INLINE_LAMBDA {
      if (t > 0 && t >= twists.count) return;
      const uint32_t first =
          twists.tables[t].first_of(tile.index() << job.column_bits | column, job.row_bits);
      x = tile.shrink(job.twists.get(first + row).times(x));
    });
    tile.put(slot, x);
  });
}

// An element of the tile is below 5.3 times the modulus, and a product below 5, or 9 by the fourth root. So
// the sums lie between -14.3 and 21.2 times it.
template <class Job, class Tile>
LUX_INLINE void transform_tile(const Job& job, Tile& tile) {
  using F = typename Tile::Field;
  using Sum = math::Loose<F>;
  const uint32_t size = 1U << (job.row_bits + job.column_bits);
  uint32_t place = job.row_bits + job.column_bits;
  if (job.row_bits % 2 != 0) {
    --place;
    tile.share(size / 2, [&](uint32_t i) LUX_INLINE_LAMBDA {
      const uint32_t low = slot_of(i), high = low ^ slot_of(size / 2);
      const Sum a = Sum::of(tile.get(low)), b = Sum::of(tile.get(high));
      tile.put(low, tile.shrink(a + b));
      tile.put(high, tile.shrink(a - b));
    });
  }
  LUX_NO_UNROLL
  while (place > job.column_bits) {
    place -= 2;
    const uint32_t one = slot_of(1U << place), two = slot_of(2U << place), apart[] = {0, one, two, one ^ two};
    tile.share(size / 4, [&](uint32_t i) LUX_INLINE_LAMBDA {
      const uint32_t slot = slot_of(spread(i, place, 2)), block = i >> place;
      auto x = math::make_array<4>([&](uint32_t q)
                                       LUX_INLINE_LAMBDA { return Sum::of(tile.get(slot ^ apart[q])); });
      // Block 0's factors are 1. The tests differ, or ptxas would interleave the products and spill their
      // carries.
      math::unrolled<3>([&](uint32_t q) LUX_INLINE_LAMBDA {
        if (block << q != 0)
          x[q + 1] = job.steps.get(block, q + 1).times(math::part<F::kLimbs>(x[q + 1].limbs));
      });
      x = math::butterfly(x, [&](const Sum& a) LUX_INLINE_LAMBDA { return job.turn.times(tile.shrink(a)); });
      math::unrolled<4>([&](uint32_t q) LUX_INLINE_LAMBDA { tile.put(slot ^ apart[q], tile.shrink(x[q])); });
    });
  }
}

template <class Job, class Tile>
LUX_INLINE void run_tile(const Job& job, Tile& tile) {
  twist_tile<2>(job, tile, job.before);
  transform_tile(job, tile);
  twist_tile<1>(job, tile, job.after);
  if (job.is_last) {
    tile.share(1U << (job.row_bits + job.column_bits), [&](uint32_t i) LUX_INLINE_LAMBDA {
      tile.put(i * kSlotBytes, Tile::Field::residue(tile.get(i * kSlotBytes)));
    });
  }
}

}  // namespace lux
