// Between rows of bytes, one for each lane, and words of Lanes.
#pragma once

#include <algorithm>
#include <array>

#include "backends/cpu/lanes.hpp"
#include "math/flow.hpp"

namespace lux::cpu::LUX_LEVEL {

template <class T, size_t N>
using Square = std::array<Lanes<T, N>, N>;

// Transposes the rows' 128-bit blocks: their halves, and then their quarters if they have four.
template <size_t Distance, class T, size_t N>
LUX_INLINE void transpose_blocks(Square<T, N>& rows) {
  if constexpr (Distance * sizeof(T) >= 16) {
    constexpr typename Lanes<T, N>::Tag kTag;
    LUX_UNROLL
    for (size_t pair = 0; pair < N / 2; ++pair) {
      const size_t low = 2 * pair - pair % Distance, high = low + Distance;
      const auto a = rows[low].v, b = rows[high].v;
      if constexpr (Distance == N / 2) {
        rows[low] = hn::ConcatLowerLower(kTag, b, a);
        rows[high] = hn::ConcatUpperUpper(kTag, b, a);
      } else {
        rows[low] = hn::InterleaveEvenBlocks(kTag, a, b);
        rows[high] = hn::InterleaveOddBlocks(kTag, a, b);
      }
    }
    transpose_blocks<Distance / 2>(rows);
  }
}

// A perfect shuffle within each block. It takes one to transpose 64-bit words, and two for 32-bit ones.
template <class T, size_t N>
LUX_INLINE Square<T, N> interleave(const Square<T, N>& rows) {
  constexpr typename Lanes<T, N>::Tag kTag;
  constexpr size_t kPerBlock = 16 / sizeof(T);
  Square<T, N> shuffled;
  LUX_UNROLL
  for (size_t i = 0; i < N; i += 2) {
    const size_t source = i - i % kPerBlock / 2;
    const auto a = rows[source].v, b = rows[source + kPerBlock / 2].v;
    shuffled[i] = hn::InterleaveLower(kTag, a, b);
    shuffled[i + 1] = hn::InterleaveUpper(kTag, a, b);
  }
  return shuffled;
}

template <class T, size_t N>
LUX_INLINE void transpose(Square<T, N>& rows) {
  transpose_blocks<N / 2>(rows);
  rows = interleave(rows);
  if constexpr (sizeof(T) == 4) rows = interleave(rows);
}

template <class T, size_t N>
LUX_INLINE Lanes<T, N> load_bytes(const uint8_t* bytes) {
  return hn::BitCast(typename Lanes<T, N>::Tag{}, hn::LoadU(hn::FixedTag<uint8_t, N * sizeof(T)>{}, bytes));
}

// The first Words words of every row. read(lane, byte) gives a vector of a row, and stays within those words.
template <class T, size_t N, size_t Words, class Read>
LUX_INLINE std::array<Lanes<T, N>, Words> read_rows(const Read& read) {
  static_assert(Words >= N);
  std::array<Lanes<T, N>, Words> words;
  LUX_UNROLL
  for (size_t done = 0; done < Words; done += N) {
    const size_t first = std::min(done, Words - N);
    Square<T, N> square;
    LUX_UNROLL
    for (size_t lane = 0; lane < N; ++lane) square[lane] = read(lane, first * sizeof(T));
    transpose(square);
    LUX_UNROLL
    for (size_t i = done - first; i < N; ++i) words[first + i] = square[i];
  }
  return words;
}

// Stores each lane's words at row(lane).
template <class T, size_t N, size_t Words, class Row>
LUX_INLINE void write_rows(const std::array<Lanes<T, N>, Words>& words, const Row& row) {
  constexpr hn::FixedTag<uint8_t, std::min(Words, N) * sizeof(T)> kPart;
  LUX_UNROLL
  for (size_t first = 0; first < Words; first += N) {
    Square<T, N> square;
    LUX_UNROLL
    for (size_t i = 0; i < N; ++i) square[i] = words[(first + i) % Words];
    transpose(square);
    LUX_UNROLL
    for (size_t lane = 0; lane < N; ++lane) {
      hn::StoreU(hn::ResizeBitCast(kPart, square[lane].v), kPart, row(lane) + first * sizeof(T));
    }
  }
}

}  // namespace lux::cpu::LUX_LEVEL
