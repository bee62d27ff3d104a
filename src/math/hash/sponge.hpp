// SHA-3 and SHAKE (FIPS 202, sections 4 and 6). Output is the first kRateWords of a state, with a permutation
// before each further block.
#pragma once

#include "math/hash/joined.hpp"
#include "math/hash/keccak.hpp"

namespace lux::math {

// Suffix is the domain's bits and the first of the padding.
template <size_t RateBytes, uint8_t Suffix>
struct Sponge {
  static constexpr size_t kRateBytes = RateBytes, kRateWords = RateBytes / 8;
  static constexpr uint8_t kSuffix = Suffix;

  static LUX_INLINE constexpr uint64_t blocks(uint64_t length) { return length / kRateBytes + 1; }

  // Word `index` of what pads a last block that holds `bytes` bytes, fewer than the rate.
  static LUX_INLINE constexpr uint64_t padding(size_t index, size_t bytes) {
    return (index == bytes / 8 ? uint64_t{Suffix} << 8 * (bytes % 8) : 0) |
           (index == kRateWords - 1 ? keccak::kFinalBit : 0);
  }

  // The state, still to be permuted, of a message that fits one block. `words` is zero past its `bytes`
  // bytes.
  template <class Word, size_t N>
  static LUX_INLINE keccak::State<Word> padded(const std::array<Word, N>& words, size_t bytes = 8 * N) {
    static_assert(N <= kRateWords);
    keccak::State<Word> state;
    LUX_UNROLL
    for (size_t i = 0; i < state.size(); ++i) {
      state[i] = i < N ? words[i] ^ Word(padding(i, bytes)) : Word(padding(i, bytes));
    }
    return state;
  }

  // Block `index` of `message`, padded. They must be taken in order.
  template <size_t Parts>
  static LUX_INLINE std::array<uint64_t, kRateWords> next_block(Joined<Parts>& message, uint64_t index) {
    auto block = message.template next<uint64_t, kRateWords>(Suffix);
    if (index + 1 == blocks(message.length())) block.back() |= keccak::kFinalBit;
    return block;
  }

  template <class Word, size_t Parts>
  static LUX_INLINE void absorb_next(keccak::State<Word>& state, Joined<Parts>& message, uint64_t index) {
    const auto block = next_block(message, index);
    LUX_UNROLL
    for (size_t i = 0; i < kRateWords; ++i) state[i] = state[i] ^ Word(block[i]);
    keccak::permute(state);
  }

  // The state that holds the first block of output, for a Word of one value.
  template <class Word, size_t Parts>
  static LUX_FORMULA keccak::State<Word> absorbed(Joined<Parts> message) {
    keccak::State<Word> state = Keccak256::initial<Word>();
    const uint64_t count = blocks(message.length());
    LUX_NO_UNROLL
    for (uint64_t index = 0; index < count; ++index) absorb_next(state, message, index);
    return state;
  }
};

using Sha3Of256 = Sponge<136, 0x06>;
using Sha3Of512 = Sponge<72, 0x06>;
using Shake128 = Sponge<168, 0x1F>;
using Shake256 = Sponge<136, 0x1F>;

}  // namespace lux::math
