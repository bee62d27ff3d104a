// A block's shared memory in a pass of a transform, and its way to and from global memory.
#pragma once

#include "backends/ntt_tile.hpp"

namespace lux::cuda {

inline constexpr uint32_t kMostTileBits = 10;

// Whole columns, whose elements may be any integers, and the table that shrinks a sum to one. Each 16-byte
// piece of an element lies in a plane of its own.
template <class F>
class Tile {
 public:
  using Field = F;
  using Integer = typename F::Integer;
  using Sum = math::Loose<F>;
  static constexpr uint32_t kPieces = sizeof(F) / sizeof(uint4);

  static __device__ __forceinline__ uint32_t index() { return blockIdx.x; }

  template <class Body>
  static __device__ __forceinline__ void share(uint32_t count, const Body& body) {
    uint32_t i = threadIdx.x;
    LUX_NO_UNROLL
    do {
      body(i);
      i += blockDim.x;
    } while (i < count);
    __syncthreads();
  }

  // The threads must meet before the first shrink().
  __device__ __forceinline__ void prepare() {
    for (uint32_t i = threadIdx.x; i < Sum::kCorrections; i += blockDim.x)
      put(correction(i), Sum::correction(i));
  }

  __device__ __forceinline__ uint4* piece(uint32_t slot, uint32_t index) {
    return reinterpret_cast<uint4*>(reinterpret_cast<uint8_t*>(planes_[index]) + slot);
  }

  __device__ __forceinline__ Integer get(uint32_t slot) {
    const auto pieces = math::make_array<kPieces>([&](uint32_t i) { return *piece(slot, i); });
    return load_aligned<Integer>(&pieces);
  }

  __device__ __forceinline__ void put(uint32_t slot, const Integer& value) {
    uint4 pieces[kPieces];
    store_aligned(pieces, value);
    math::unrolled<kPieces>([&](uint32_t i) { *piece(slot, i) = pieces[i]; });
  }

  __device__ __forceinline__ Integer shrink(const Sum& sum) {
    return sum.shrunk([&](uint32_t index) LUX_INLINE_LAMBDA { return get(correction(index)); });
  }

 private:
  static constexpr uint32_t kSlots = 1U << kMostTileBits;

  static __device__ __forceinline__ uint32_t correction(uint32_t index) {
    return (kSlots + index) * sizeof(uint4);
  }

  // Neighbouring threads move the pieces of one element, which therefore start in different banks.
  uint4 planes_[kPieces][round_up(kSlots + Sum::kCorrections, 8) + 8 / kPieces];
};

// Where the pieces of a tile lie on one side of a pass, with neighbours in memory on neighbouring threads.
// Slots and indices are linear in a piece's number, so the host works out the steps from a thread's first.
template <uint32_t Pieces>
class TileMoves {
 public:
  // A thread has 4 or 8 elements' worth of the tile. `count` elements exist.
  TileMoves(const NttSide& side, uint32_t column_bits, uint32_t threads, size_t count)
      : side_(side),
        column_bits_(column_bits),
        last_(count - 1),
        whole_tiles_(count >> (side.row_bits + column_bits)),
        step_count_((Pieces << (side.row_bits + column_bits)) / threads) {
    for (uint32_t i = 0; i < step_count_; ++i) steps_[i] = locate(i * threads / Pieces, 0);
  }

  // move(piece of the tile, piece in `array`) for each of this thread's.
  template <class F, class Piece, class Move>
  __device__ __forceinline__ void each(Tile<F>& tile, Piece* array, const Move& move) const {
    const uint32_t piece = threadIdx.x % Pieces;
    const Place first = locate(threadIdx.x / Pieces, blockIdx.x);
    Piece* const start = array + size_t{first.index} * Pieces + piece;
    const auto move_step = [&](const Place& step) LUX_INLINE_LAMBDA {
      move(tile.piece(first.slot ^ step.slot, piece), start + size_t{step.index} * Pieces);
    };
    if (blockIdx.x < whole_tiles_) {
      math::unrolled<2 * kRound>([&](uint32_t i) LUX_INLINE_LAMBDA {
        if (i < kRound || step_count_ > kRound) move_step(steps_[i]);
      });
      return;
    }
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < step_count_; ++i) {
      if ((first.index | steps_[i].index) <= last_) move_step(steps_[i]);
    }
  }

 private:
  static constexpr uint32_t kRound = 4 * Pieces;

  struct Place {
    uint32_t slot, index;
  };

  LUX_INLINE Place locate(uint32_t i, uint32_t tile) const {
    uint32_t row = i >> column_bits_, column = i & low_mask(column_bits_);
    if (side_.row_place == 0) {
      row = side_.row_offset(i & low_mask(side_.row_bits));
      column = i >> side_.row_bits;
    }
    return {slot_of(row << column_bits_ | column),
            side_.row_offset(row) | side_.column_offset(tile << column_bits_ | column)};
  }

  NttSide side_;
  uint32_t column_bits_, last_, whole_tiles_, step_count_;
  Place steps_[2 * kRound]{};
};

}  // namespace lux::cuda
