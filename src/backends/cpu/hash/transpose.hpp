// Between rows of bytes, one for each lane, and words of Lanes.
#pragma once

#include <algorithm>
#include <array>

#include "backends/cpu/lanes.hpp"
#include "math/flow.hpp"

namespace lux::cpu::LUX_LEVEL {

template <class T>
using Square = std::array<Lanes<T>, Lanes<T>::kCount>;

// Transposes the rows' 128-bit blocks: their halves, and then their quarters if they have four.
template <class T, size_t Distance = Lanes<T>::kCount / 2>
LUX_INLINE void transpose_blocks(Square<T>& rows) {
  if constexpr (Distance * sizeof(T) >= 16) {
    constexpr typename Lanes<T>::Tag kTag;
    LUX_UNROLL
    for (size_t pair = 0; pair < rows.size() / 2; ++pair) {
      Lanes<T>&low = rows[2 * pair - pair % Distance], &high = rows[2 * pair - pair % Distance + Distance];
      const auto a = low.v, b = high.v;
      if constexpr (Distance == Lanes<T>::kCount / 2) {
        low = hn::ConcatLowerLower(kTag, b, a);
        high = hn::ConcatUpperUpper(kTag, b, a);
      } else {
        low = hn::InterleaveEvenBlocks(kTag, a, b);
        high = hn::InterleaveOddBlocks(kTag, a, b);
      }
    }
    transpose_blocks<T, Distance / 2>(rows);
  }
}

// A perfect shuffle within each block. It takes one to transpose 64-bit words, and two for 32-bit ones.
template <class T>
LUX_INLINE Square<T> interleave(const Square<T>& rows) {
  constexpr typename Lanes<T>::Tag kTag;
  constexpr size_t kPerBlock = 16 / sizeof(T);
  Square<T> shuffled;
  LUX_UNROLL
  for (size_t i = 0; i < rows.size(); i += 2) {
    const size_t source = i - i % kPerBlock / 2;
    const auto a = rows[source].v, b = rows[source + kPerBlock / 2].v;
    shuffled[i] = hn::InterleaveLower(kTag, a, b);
    shuffled[i + 1] = hn::InterleaveUpper(kTag, a, b);
  }
  return shuffled;
}

template <class T>
LUX_INLINE void transpose(Square<T>& rows) {
  transpose_blocks<T>(rows);
  rows = interleave<T>(rows);
  if constexpr (sizeof(T) == 4) rows = interleave<T>(rows);
}

template <class T>
LUX_INLINE Lanes<T> load_bytes(const uint8_t* bytes) {
  return hn::BitCast(typename Lanes<T>::Tag{}, hn::LoadU(hn::ScalableTag<uint8_t>{}, bytes));
}

// The first Words words of every row. read(lane, byte) gives a vector of a row, and stays within those words.
template <class T, size_t Words, class Read>
LUX_INLINE std::array<Lanes<T>, Words> read_rows(const Read& read) {
  constexpr size_t kCount = Lanes<T>::kCount;
  static_assert(Words >= kCount);
  std::array<Lanes<T>, Words> words;
  LUX_UNROLL
  for (size_t done = 0; done < Words; done += kCount) {
    const size_t first = std::min(done, Words - kCount);
    Square<T> square;
    LUX_UNROLL
    for (size_t lane = 0; lane < kCount; ++lane) square[lane] = read(lane, first * sizeof(T));
    transpose<T>(square);
    LUX_UNROLL
    for (size_t i = done - first; i < kCount; ++i) words[first + i] = square[i];
  }
  return words;
}

// Stores each lane's words at row(lane).
template <class T, size_t Words, class Row>
LUX_INLINE void write_rows(const std::array<Lanes<T>, Words>& words, const Row& row) {
  constexpr size_t kCount = Lanes<T>::kCount;
  constexpr hn::CappedTag<uint8_t, Words * sizeof(T)> kPart;
  LUX_UNROLL
  for (size_t first = 0; first < Words; first += kCount) {
    Square<T> square;
    LUX_UNROLL
    for (size_t i = 0; i < kCount; ++i) square[i] = words[(first + i) % Words];
    transpose<T>(square);
    LUX_UNROLL
    for (size_t lane = 0; lane < kCount; ++lane) {
      hn::StoreU(hn::ResizeBitCast(kPart, square[lane].v), kPart, row(lane) + first * sizeof(T));
    }
  }
}

}  // namespace lux::cpu::LUX_LEVEL
