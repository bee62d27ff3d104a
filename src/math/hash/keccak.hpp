// Keccak-f[1600] (FIPS 202, section 3) and Keccak-256 over a 64-bit Word.
#pragma once

#include <array>

#include "math/hash/blocks.hpp"

namespace lux::math::keccak {

inline constexpr uint32_t kRounds = 24;

// Keccak-256's rate, and the two ends of its padding.
inline constexpr size_t kRateWords = 17;
inline constexpr uint8_t kMarker = 0x01;
inline constexpr uint64_t kFinalBit = uint64_t{1} << 63;

// Lane (x, y) is at 5 y + x.
template <class Word>
using State = std::array<Word, 25>;

// Algorithms 5 and 6.
inline constexpr std::array<uint64_t, kRounds> kRoundConstants = [] {
  std::array<uint64_t, kRounds> constants{};
  unsigned lfsr = 1;
  for (uint64_t& constant : constants) {
    for (int j = 0; j < 7; ++j) {
      constant |= uint64_t{lfsr & 1} << ((1 << j) - 1);
      lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
    }
  }
  return constants;
}();

// Algorithm 2.
LUX_INLINE constexpr int rotation(size_t lane) {
  for (size_t t = 0, x = 1, y = 0; t < 24; ++t) {
    if (5 * y + x == lane) return static_cast<int>((t + 1) * (t + 2) / 2 % 64);
    const size_t next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return 0;
}

template <class Word>
LUX_INLINE State<Word> round(const State<Word>& a, const Word& constant) {
  std::array<Word, 5> parity, turned;
  LUX_UNROLL
  for (size_t x = 0; x < 5; ++x) {
    parity[x] = xor3(a[20 + x], a[15 + x], xor3(a[10 + x], a[5 + x], a[x]));
    turned[x] = rotl<1>(parity[x]);
  }

  State<Word> next;
  unrolled<5>([&](auto y) LUX_INLINE_LAMBDA {
    std::array<Word, 5> row;  // after theta, rho and pi
    unrolled<5>([&](auto x) LUX_INLINE_LAMBDA {
      constexpr size_t kColumn = (decltype(x)::value + 3 * decltype(y)::value) % 5;
      constexpr size_t kSource = 5 * decltype(x)::value + kColumn;
      row[x] =
          rotl<rotation(kSource)>(xor3(a[kSource], parity[(kColumn + 4) % 5], turned[(kColumn + 1) % 5]));
    });
    LUX_UNROLL
    for (size_t x = 0; x < 5; ++x) next[5 * y + x] = xor_and_not(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);
  });
  next[0] = next[0] ^ constant;
  return next;
}

// The constants of every other round from First on.
template <size_t First>
inline constexpr auto kAlternateConstants = [] {
  std::array<uint64_t, (kRounds + 1 - First) / 2> constants{};
  for (size_t i = 0; i < constants.size(); ++i) constants[i] = kRoundConstants[First + 2 * i];
  return constants;
}();

// Two rounds to a trip: the second writes where the first read, so no lane is moved.
template <size_t First, uint32_t Pairs, class Word>
LUX_INLINE void round_pairs(State<Word>& state) {
  using F = Flow<Word>;
  F::repeat(Pairs, [&](const auto& i) LUX_INLINE_LAMBDA {
    const State<Word> between = round(state, F::template constant<kAlternateConstants<First>>(i));
    state = round(between, F::template constant<kAlternateConstants<First + 1>>(i));
  });
}

template <class Word>
LUX_INLINE void permute(State<Word>& state) {
  round_pairs<0, kRounds / 2>(state);
}

// Keccak-256 of a message of N little-endian words, which fits one block.
template <class Word, size_t N>
LUX_INLINE std::array<Word, 4> hash_words(const std::array<Word, N>& message) {
  static_assert(N < kRateWords);
  State<Word> state;
  LUX_UNROLL
  for (size_t i = 0; i < state.size(); ++i) {
    const uint64_t padding = (i == N ? kMarker : 0) | (i == kRateWords - 1 ? kFinalBit : 0);
    state[i] = i < N ? message[i] : Word(padding);
  }
  // Outside the loop, the first round folds its constant lanes and the last drops its unused ones.
  constexpr uint64_t kFirst = kRoundConstants.front(), kLast = kRoundConstants.back();
  state = round(state, Word(kFirst));
  round_pairs<1, kRounds / 2 - 1>(state);
  state = round(state, Word(kLast));
  return {state[0], state[1], state[2], state[3]};
}

}  // namespace lux::math::keccak

namespace lux::math {

struct Keccak256 {
  using Scalar = uint64_t;
  static constexpr size_t kBlockBytes = 8 * keccak::kRateWords, kTagWords = 0;
  static constexpr uint8_t kMarker = keccak::kMarker;

  static LUX_INLINE constexpr uint64_t blocks(uint64_t length) { return length / kBlockBytes + 1; }
  static LUX_INLINE std::array<Scalar, kTagWords> tags(const Piece&) { return {}; }

  template <class Word>
  static LUX_INLINE keccak::State<Word> initial() {
    keccak::State<Word> state;
    LUX_UNROLL
    for (size_t i = 0; i < state.size(); ++i) state[i] = Word(Scalar{0});
    return state;
  }

  template <class Word>
  static LUX_INLINE void absorb(keccak::State<Word>& state, const Block<Keccak256, Word>& block,
                                const Place<Keccak256, Word>& place) {
    LUX_UNROLL
    for (size_t i = 0; i < block.size(); ++i) state[i] = state[i] ^ block[i];
    Word& end = state[keccak::kRateWords - 1];
    end = end ^ (place.last & Word(keccak::kFinalBit));
    keccak::permute(state);
  }

  template <class Word>
  static LUX_INLINE Digest<Keccak256, Word> digest(const keccak::State<Word>& state) {
    return {state[0], state[1], state[2], state[3]};
  }
};

}  // namespace lux::math
