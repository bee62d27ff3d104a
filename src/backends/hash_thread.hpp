// One GPU thread hashes one piece, at any alignment, through aligned 16-byte loads. A backend's Reader has
//
//   Word<T>                           its Word for a hash's Scalar
//   vector(address)                   the Vector there
//   covering<Vectors>(first, span)    the words of the vectors from `first` on that hold any of `span` bytes
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "math/hash/blake3.hpp"

namespace lux::hashing {

using Vector = std::array<uint32_t, 4>;

template <class H, class Reader>
using WordOf = typename Reader::template Word<typename H::Scalar>;
template <class H, class Reader>
using StateOf = decltype(H::template initial<WordOf<H, Reader>>());

// The words of load(0), load(1) and on.
template <size_t Vectors, class Load>
LUX_INLINE std::array<uint32_t, 4 * Vectors> words_of(const Load& load) {
  std::array<uint32_t, 4 * Vectors> words;
  LUX_UNROLL
  for (unsigned i = 0; i < Vectors; ++i) {
    const Vector vector = load(i);
    LUX_UNROLL
    for (unsigned j = 0; j < 4; ++j) words[4 * i + j] = vector[j];
  }
  return words;
}

// A choice between values. One between two elements of an array would index it.
LUX_INLINE uint32_t either(bool condition, uint32_t if_true, uint32_t if_false) {
  return condition ? if_true : if_false;
}

// The word that starts `bits` % 32 bits into `low`.
LUX_INLINE uint32_t funnel(uint32_t low, uint32_t high, unsigned bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(low, high, bits);
#else
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) >> bits % 32);
#endif
}

// Words that start with the `size` bytes at `address`, from 1 to Bytes of them. The rest are arbitrary.
template <size_t Bytes, class Reader>
LUX_INLINE auto read_words(const Reader& reader, const uint8_t* address, unsigned size) {
  constexpr size_t kVectors = (Bytes + 30) / 16, kWords = Bytes / 4;
  const unsigned skip = reinterpret_cast<uintptr_t>(address) % 16;
  auto words = reader.template covering<kVectors>(address - skip, skip + size);
  // Registers cannot be indexed, so the words move down by two, by one, and then by bytes.
  LUX_UNROLL
  for (size_t i = 0; i < kWords + 2; ++i) words[i] = either((skip & 8) != 0, words[i + 2], words[i]);
  LUX_UNROLL
  for (size_t i = 0; i < kWords + 1; ++i) words[i] = either((skip & 4) != 0, words[i + 1], words[i]);
  LUX_UNROLL
  for (size_t i = 0; i < kWords; ++i) words[i] = funnel(words[i], words[i + 1], 8 * skip);
  return words;
}

// The block at `address`, from where the piece has `left` bytes to go: fewer than none past its end.
template <class H, class Reader, class Index>
LUX_INLINE auto read_block(const Reader& reader, const uint8_t* address, Index left) {
  constexpr int kBytes = H::kBlockBytes;
  std::array<uint32_t, kBytes / 4> words;
  if (kBytes % 16 == 0 && reinterpret_cast<uintptr_t>(address) % 16 == 0 && left >= kBytes) {
    const auto read =
        words_of<kBytes / 16>([&](size_t i) LUX_INLINE_LAMBDA { return reader.vector(address + 16 * i); });
    memcpy(&words, &read, sizeof read);
  } else {
    words = {};
    if (left > 0) {
      const auto read = read_words<kBytes>(reader, address, left < kBytes ? left : kBytes);
      memcpy(&words, &read, kBytes);
    }
    if (left < kBytes) {
      const int end = static_cast<int>(left) >> 2;
      const uint32_t place = 1U << (8 * (left & 3));
      LUX_UNROLL
      for (int i = 0; i < kBytes / 4; ++i) {
        words[i] =
            either(i < end, words[i], either(i == end, (words[i] & (place - 1)) | place * H::kMarker, 0));
      }
    }
  }
  math::Block<H, WordOf<H, Reader>> block;
  memcpy(&block, &words, sizeof block);
  return block;
}

template <class H, class Word>
LUX_INLINE math::Place<H, Word> place_in(const math::Piece& piece, bool first, bool last) {
  using T = typename H::Scalar;
  math::Place<H, Word> place{{}, Word(first ? ~T{0} : 0), Word(last ? ~T{0} : 0)};
  if constexpr (H::kTagWords != 0) {
    const auto tags = H::tags(piece);
    memcpy(&place.tags, &tags, sizeof tags);
  }
  return place;
}

// Absorbs blocks [begin, end) of `piece`, the first of which is at `data`. Index is a signed type that holds
// the length.
template <class H, class Index, class Reader>
LUX_INLINE void absorb_blocks(const Reader& reader, StateOf<H, Reader>& state, const uint8_t* data,
                              const math::Piece& piece, Index begin, Index end) {
  const auto last = static_cast<Index>(H::blocks(piece.length) - 1);
  LUX_NO_UNROLL
  for (Index index = begin; index < end; ++index, data += H::kBlockBytes) {
    const auto left = static_cast<Index>(static_cast<Index>(piece.length) - index * Index{H::kBlockBytes});
    H::absorb(state, read_block<H>(reader, data, left),
              place_in<H, WordOf<H, Reader>>(piece, index == 0, index == last));
  }
}

template <class H, class Index, class Reader>
LUX_INLINE auto digest_of(const Reader& reader, const uint8_t* data, const math::Piece& piece) {
  auto state = H::template initial<WordOf<H, Reader>>();
  absorb_blocks<H, Index>(reader, state, data, piece, 0, static_cast<Index>(H::blocks(piece.length)));
  return H::digest(state);
}

// A key below `classes` to sort messages by: the exponent of a size from 1 on, and three more bits.
LUX_INLINE uint32_t size_class(float size, uint32_t classes) {
  return std::min((std::bit_cast<uint32_t>(size) - std::bit_cast<uint32_t>(1.0F)) >> 20, classes - 1);
}

// A thread joins a run of 16 values of a BLAKE3 tree, which is about as much work as a chunk is.
inline constexpr unsigned kFanInBits = 4, kFanIn = 1U << kFanInBits;

// How many values a tree of `chunks` chunks has after `level` such steps.
LUX_INLINE constexpr uint32_t nodes_at(uint32_t chunks, unsigned level) {
  return (uint64_t{chunks - 1} >> (kFanInBits * level)) + 1;
}

template <class Word>
struct alignas(16) TreeValue {
  math::blake3::Value<Word> words;
};

// In place, level by level.
template <class Word>
LUX_INLINE TreeValue<Word> join(TreeValue<Word>* values, uint32_t count, bool root) {
  using math::Blake3;
  for (; count > 1; count = (count + 1) / 2) {
    const auto place = place_in<Blake3, Word>(math::blake3::parent(root && count == 2), true, true);
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < count / 2; ++i) {
      const TreeValue<Word> children[] = {values[2 * i], values[2 * i + 1]};
      math::Block<Blake3, Word> block;
      memcpy(&block, children, sizeof block);
      TreeValue<Word> parent{Blake3::initial<Word>()};
      Blake3::absorb(parent.words, block, place);
      values[i] = parent;
    }
    if (count % 2 != 0) values[count / 2] = values[count - 1];
  }
  return values[0];
}

// The last of `count` trees whose first_slot(tree) is at most `slot`.
template <class FirstSlot>
LUX_INLINE uint32_t owner_of(uint64_t slot, uint32_t count, const FirstSlot& first_slot) {
  uint32_t low = 0;
  for (uint32_t high = count; high - low > 1;) {
    const uint32_t middle = low + (high - low) / 2;
    (first_slot(middle) <= slot ? low : high) = middle;
  }
  return low;
}

}  // namespace lux::hashing
