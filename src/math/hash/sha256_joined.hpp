// SHA-256 with one copy of its compression function, however often it is used.
#pragma once

#include "math/hash/joined.hpp"
#include "math/hash/sha256.hpp"

namespace lux::math::sha256 {

template <class Word>
LUX_INLINE State<Word> compressed(State<Word> state, const std::array<Word, 16>& block) {
#ifdef LUX_WGSL
  compress<true>(state, block);  // A shader may still have a copy at each use.
#else
  compress(state, block);
#endif
  return state;
}

// The digest as big-endian words, for a Word of one value.
template <class Word, size_t Parts>
LUX_FORMULA State<Word> hashed(Joined<Parts> message) {
  const auto bits = Sha256::tags(math::message(message.length()));
  State<Word> state = initial<Word>();
  LUX_NO_UNROLL
  for (uint64_t left = Sha256::blocks(message.length()); left != 0; --left) {
    const auto read = message.template next<uint32_t, 16>(Sha256::kMarker);
    std::array<Word, 16> block;
    LUX_UNROLL
    for (size_t i = 0; i < block.size(); ++i) {
      block[i] = i >= 14 && left == 1 ? Word(bits[i % 2]) : swap_bytes32(Word(read[i]));
    }
    state = Flow<Word>::template call<compressed<Word>>(state, block);
  }
  return state;
}

}  // namespace lux::math::sha256
