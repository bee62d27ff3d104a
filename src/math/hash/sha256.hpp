// SHA-256 (FIPS 180-4) over a 32-bit Word.
#pragma once

#include "math/hash/blocks.hpp"

namespace lux::math::sha256 {

template <class Word>
using State = std::array<Word, 8>;

// The first 32 bits of the fraction of the Degree-th root of each of the first Count primes.
template <size_t Count, int Degree>
constexpr std::array<uint32_t, Count> prime_roots() {
  std::array<uint32_t, Count> fractions{};
  for (uint32_t number = 2, found = 0; found < Count; ++number) {
    uint32_t divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor != number) continue;
    uint64_t root = 0;
    for (uint64_t bit = uint64_t{1} << 35; bit != 0; bit >>= 1) {
      __uint128_t power = 1;
      for (int i = 0; i < Degree; ++i) power *= root | bit;
      if (power <= __uint128_t{number} << (32 * Degree)) root |= bit;
    }
    fractions[found++] = static_cast<uint32_t>(root);
  }
  return fractions;
}

inline constexpr auto kInitial = prime_roots<8, 2>();          // section 5.3.3
inline constexpr auto kRoundConstants = prime_roots<64, 3>();  // section 4.2.2

template <class Word>
LUX_INLINE State<Word> initial() {
  State<Word> state;
  unrolled<8>([&](auto i) LUX_INLINE_LAMBDA {
    constexpr uint32_t kValue = kInitial[decltype(i)::value];
    state[i] = Word(kValue);
  });
  return state;
}

// The two kinds of sigma function, section 4.1.2.
template <int A, int B, int C, class Word>
LUX_INLINE Word big_sigma(const Word& x) {
  return xor3(rotr32<A>(x), rotr32<B>(x), rotr32<C>(x));
}

template <int A, int B, int Shift, class Word>
LUX_INLINE Word small_sigma(const Word& x) {
  return xor3(rotr32<A>(x), rotr32<B>(x), shr<Shift>(x));
}

// Section 6.2.2, step 1. `w` holds the last 16 words of the schedule, of which word T replaces the oldest.
template <size_t T, class Word>
LUX_INLINE void extend(std::array<Word, 16>& w) {
  w[T % 16] = w[T % 16] + small_sigma<7, 18, 3>(w[(T + 1) % 16]) + w[(T + 9) % 16] +
              small_sigma<17, 19, 10>(w[(T + 14) % 16]);
}

// Step 3. The variables turn by renaming.
template <size_t T, class Word>
LUX_INLINE void round(State<Word>& v, const Word& word, const Word& constant) {
  constexpr size_t kA = 64 - T;
  const Word &a = v[kA % 8], &b = v[(kA + 1) % 8], &c = v[(kA + 2) % 8];
  const Word &e = v[(kA + 4) % 8], &f = v[(kA + 5) % 8], &g = v[(kA + 6) % 8];
  Word &d = v[(kA + 3) % 8], &h = v[(kA + 7) % 8];
  const Word sum = settled(settled(h + word + constant) + choose(e, f, g)) + big_sigma<6, 11, 25>(e);
  d = d + sum;
  h = sum + (big_sigma<2, 13, 22>(a) + majority(a, b, c));
}

// If Looped, a trip has 16 rounds, and the code is a quarter as long.
template <bool Looped = false, class Word>
LUX_INLINE void compress(State<Word>& state, std::array<Word, 16> w) {
  State<Word> v = state;
  if constexpr (Looped) {
    Flow<Word>::repeat(4, [&](uint32_t trip) LUX_INLINE_LAMBDA {
      if (trip != 0) unrolled<16>([&](auto t) LUX_INLINE_LAMBDA { extend<decltype(t)::value>(w); });
      unrolled<16>([&](auto t) LUX_INLINE_LAMBDA {
        round<decltype(t)::value>(v, w[t], Flow<Word>::template constant<kRoundConstants>(16 * trip + t));
      });
    });
  } else {
    unrolled<64>([&](auto t) LUX_INLINE_LAMBDA {
      constexpr size_t kT = decltype(t)::value;
      constexpr uint32_t kConstant = kRoundConstants[kT];
      if constexpr (kT >= 16) extend<kT>(w);
      round<kT>(v, w[kT % 16], Word(kConstant));
    });
  }
  LUX_UNROLL
  for (size_t i = 0; i < state.size(); ++i) state[i] = state[i] + v[i];
}

}  // namespace lux::math::sha256

namespace lux::math {

struct Sha256 {
  using Scalar = uint32_t;
  static constexpr size_t kBlockBytes = 64, kTagWords = 2;
  static constexpr uint8_t kMarker = 0x80;

  static LUX_INLINE constexpr uint64_t blocks(uint64_t length) { return (length + 8) / kBlockBytes + 1; }

  // The length in bits, which ends the last block.
  static LUX_INLINE std::array<Scalar, kTagWords> tags(const Piece& piece) {
    return {static_cast<Scalar>(piece.length >> 29), static_cast<Scalar>(piece.length << 3)};
  }

  template <class Word>
  static LUX_INLINE sha256::State<Word> initial() {
    return sha256::initial<Word>();
  }

  template <class Word>
  static LUX_INLINE void absorb(sha256::State<Word>& state, const Block<Sha256, Word>& block,
                                const Place<Sha256, Word>& place) {
    std::array<Word, 16> words;
    LUX_UNROLL
    for (size_t i = 0; i < words.size(); ++i) words[i] = swap_bytes32(block[i]);
    words[14] = words[14] | (place.last & place.tags[0]);
    words[15] = words[15] | (place.last & place.tags[1]);
    sha256::compress(state, words);
  }

  template <class Word>
  static LUX_INLINE Digest<Sha256, Word> digest(const sha256::State<Word>& state) {
    Digest<Sha256, Word> words;
    LUX_UNROLL
    for (size_t i = 0; i < words.size(); ++i) words[i] = swap_bytes32(state[i]);
    return words;
  }
};

}  // namespace lux::math
