// The Hasher of sampling.hpp for a GPU's thread. It runs each hash at once.
#pragma once

#include <bit>

#include "math/lattice/sampling.hpp"

namespace lux::math::lattice {

// Word has 64 bits, and one value.
template <class Word>
struct ThreadHasher {
  template <class Sponge, class... Spans>
  LUX_INLINE void digest(Output output, const Spans&... parts) {
    output(block_of<Sponge>(Sponge::template absorbed<Word>(joined(parts...))).data());
  }

  template <class Sponge, size_t N, class Sink>
  LUX_INLINE void expand(const std::array<uint64_t, N>& words, size_t bytes, Sink sink) {
    std::array<Word, N> message;
    LUX_UNROLL
    for (size_t i = 0; i < N; ++i) message[i] = Word(words[i]);
    keccak::State<Word> state = Sponge::padded(message, bytes);
    do {
      keccak::permute(state);
    } while (!sink(block_of<Sponge>(state).data()));
  }

  template <class Sponge>
  static LUX_INLINE auto block_of(const keccak::State<Word>& state) {
    std::array<uint64_t, Shake128::kRateWords> block{};
    LUX_UNROLL
    for (size_t i = 0; i < Sponge::kRateWords; ++i) block[i] = std::bit_cast<uint64_t>(state[i]);
    return block;
  }
};

}  // namespace lux::math::lattice
