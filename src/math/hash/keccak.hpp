// Keccak-f[1600] (FIPS 202, section 3) over a 64-bit Word.
#pragma once

#include <array>

#include "math/flow.hpp"
#include "math/word.hpp"

namespace lux::math::keccak {

inline constexpr uint32_t kRounds = 24;
inline constexpr size_t kRateWords = 17;  // of Keccak-256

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
  std::array<Word, 5> parity, theta;
  LUX_UNROLL
  for (size_t x = 0; x < 5; ++x) parity[x] = a[x] ^ a[5 + x] ^ a[10 + x] ^ a[15 + x] ^ a[20 + x];
  LUX_UNROLL
  for (size_t x = 0; x < 5; ++x) theta[x] = parity[(x + 4) % 5] ^ rotl<1>(parity[(x + 1) % 5]);

  State<Word> next;
  unrolled<5>([&](auto y) LUX_INLINE_LAMBDA {
    std::array<Word, 5> row;  // after rho and pi
    unrolled<5>([&](auto x) LUX_INLINE_LAMBDA {
      constexpr size_t kColumn = (decltype(x)::value + 3 * decltype(y)::value) % 5;
      constexpr size_t kSource = 5 * decltype(x)::value + kColumn;
      row[x] = rotl<rotation(kSource)>(a[kSource] ^ theta[kColumn]);
    });
    LUX_UNROLL
    for (size_t x = 0; x < 5; ++x) next[5 * y + x] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
  });
  next[0] = next[0] ^ constant;
  return next;
}

template <class Word>
LUX_INLINE void permute(State<Word>& state) {
  using F = Flow<Word>;
  F::repeat(kRounds, [&](const auto& i) LUX_INLINE_LAMBDA {
    state = round(state, F::template constant<kRoundConstants>(i));
  });
}

// Keccak-256 of a message of N little-endian words, which fits one block.
template <class Word, size_t N>
LUX_INLINE std::array<Word, 4> hash_words(const std::array<Word, N>& message) {
  static_assert(N < kRateWords);
  State<Word> state;
  LUX_UNROLL
  for (size_t i = 0; i < state.size(); ++i) {
    const uint64_t padding = (i == N ? 1 : 0) | (i == kRateWords - 1 ? uint64_t{1} << 63 : 0);
    state[i] = i < N ? message[i] : Word(padding);
  }
  permute(state);
  return {state[0], state[1], state[2], state[3]};
}

}  // namespace lux::math::keccak
