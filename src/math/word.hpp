// A Word is uint32_t, uint64_t, or a class that acts like one: it is constructed from such a constant, and
// has ^ & | ~ + and its own rotl and shr. Generic code calls the functions here unqualified, so a class may
// also overload the others where it has one instruction for them.
#pragma once

#include <concepts>
#include <cstdint>

#include "math/portability.hpp"

namespace lux::math {

template <int Bits, std::unsigned_integral Word>
LUX_INLINE constexpr Word rotl(Word word) {
  constexpr int kWidth = 8 * sizeof(Word);
  static_assert(Bits >= 0 && Bits < kWidth);
  return word << Bits | word >> ((kWidth - Bits) % kWidth);
}

template <int Bits, std::unsigned_integral Word>
LUX_INLINE constexpr Word shr(Word word) {
  return word >> Bits;
}

// The same value. A compiler may not regroup a sum across it, which would lengthen the critical path.
template <class Word>
LUX_INLINE Word settled(Word word) {
#ifndef LUX_ON_GPU
  if constexpr (std::integral<Word>) asm("" : "+r"(word));
#endif
  return word;
}

template <int Bits, class Word>
LUX_INLINE Word rotr32(const Word& word) {
  return rotl<32 - Bits>(word);
}

template <class Word>
LUX_INLINE Word xor3(const Word& a, const Word& b, const Word& c) {
  return a ^ (b ^ c);
}

template <class Word>
LUX_INLINE Word xor_and_not(const Word& a, const Word& inverted, const Word& c) {
  return a ^ (~inverted & c);
}

// Bit by bit.
template <class Word>
LUX_INLINE Word choose(const Word& mask, const Word& if_set, const Word& if_clear) {
  return if_clear ^ (mask & (if_set ^ if_clear));
}

template <class Word>
LUX_INLINE Word majority(const Word& a, const Word& b, const Word& c) {
  return b ^ ((a ^ b) & (b ^ c));
}

template <class Word>
LUX_INLINE Word swap_bytes32(const Word& word) {
  return choose(Word(0x00FF00FFU), rotl<8>(word), rotl<24>(word));
}

}  // namespace lux::math
