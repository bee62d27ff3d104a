// The suite of the SHA2 sets (FIPS 205, section 11.2.1).
#pragma once

#include <bit>

#include "math/hash/sha256_joined.hpp"
#include "math/slhdsa/suite.hpp"

namespace lux::math::slhdsa {

// PK.seed fills the first block, so a Seed is the state after it. The address then has 22 bytes, and each
// word of a node lies across two of a block.
struct Sha2 {
  using Scalar = uint32_t;
  template <class Word>
  using Node = std::array<Word, 4>;
  template <class Word>
  using Tweak = std::array<Word, 8 + 6>;
  using Seed = sha256::State<Scalar>;
  using MessageHash = Sha256;
  static constexpr uint8_t kMarker = Sha256::kMarker;

  static LUX_INLINE Node<Scalar> node(const uint8_t* bytes) {
    auto words = read_words<Node<Scalar>>(bytes);
    unrolled<4>([&](size_t i) LUX_INLINE_LAMBDA { words[i] = big_endian(words[i]); });
    return words;
  }
  static LUX_INLINE uint32_t byte(const Node<Scalar>& node, uint32_t i) {
    return node[i / 4] >> (24 - 8 * (i % 4)) & 0xFF;
  }

  template <class Word>
  static LUX_INLINE Seed seed(const uint8_t* bytes) {
    const Node<Scalar> words = node(bytes);
    std::array<Word, 16> block;
    unrolled<16>([&](size_t i) LUX_INLINE_LAMBDA { block[i] = Word(i < 4 ? words[i] : 0); });
    return std::bit_cast<Seed>(
        Flow<Word>::template call<sha256::compressed<Word>>(sha256::initial<Word>(), block));
  }

  static LUX_INLINE Tweak<Scalar> tweak(const Seed& s, const Address& at) {
    const auto high = static_cast<uint32_t>(at.tree >> 32), low = static_cast<uint32_t>(at.tree);
    return {s[0],
            s[1],
            s[2],
            s[3],
            s[4],
            s[5],
            s[6],
            s[7],
            at.layer << 24 | high >> 8,
            high << 24 | low >> 8,
            low << 24 | at.type << 16,
            at.pair << 16,
            at.height << 16,
            at.index << 16};
  }

  template <class Word>
  static LUX_INLINE std::array<Word, 16> step_block(const Tweak<Word>& t, uint32_t index,
                                                    const Node<Word>& node) {
    const Word zero(0U);
    return {t[8],
            t[9],
            t[10],
            t[11],
            t[12],
            Word(index << 16) | shr<16>(node[0]),
            across(node[0], node[1]),
            across(node[1], node[2]),
            across(node[2], node[3]),
            across(node[3], Word(kEnd)),
            zero,
            zero,
            zero,
            zero,
            zero,
            Word(bits(1))};
  }

  template <class Word>
  static LUX_INLINE Node<Word> step(const Tweak<Word>& t, uint32_t index, const Node<Word>& node) {
    sha256::State<Word> state = state_of(t);
    sha256::compress(state, step_block(t, index, node));
    return {state[0], state[1], state[2], state[3]};
  }

  template <class Word, class WordAt>
  static LUX_INLINE Node<Word> hash(const Tweak<Word>& tweak, uint32_t count, const WordAt& word_at) {
    const uint32_t words = 4 * count, blocks = Sha256::blocks(kAddressBytes + kNodeBytes * count);
    // `at` wraps over the address.
    const auto padded = [&](uint32_t at) LUX_INLINE_LAMBDA {
      return at < words ? word_at(at) : Word(at == words ? kEnd : 0);
    };
    sha256::State<Word> state = state_of(tweak);
    Flow<Word>::repeat(blocks, [&](uint32_t index) LUX_INLINE_LAMBDA {
      std::array<Word, 16> block;
      Word before = padded(16 * index - 6);
      unrolled<16>([&](uint32_t i) LUX_INLINE_LAMBDA {
        const Word after = padded(16 * index + i - 5);
        block[i] = across(before, after);
        if (i < 6 && index == 0) block[i] = block[i] | tweak[8 + i];
        before = after;
      });
      if (index + 1 == blocks) block[15] = Word(bits(count));
      state = Flow<Word>::template call<sha256::compressed<Word>>(state, block);
    });
    return {state[0], state[1], state[2], state[3]};
  }

  template <class Word>
  static LUX_INLINE MessageDigest digest(const DigestInput& input) {
    return digest_from(sha256::hashed<Word>(Joined<5>(input)), input[0].data, input[1].data);
  }

  // Two blocks of MGF1 on R, PK.seed and the input's hash. Those fill one block, and the counter starts
  // another.
  template <class Word>
  static LUX_INLINE MessageDigest digest_from(const sha256::State<Word>& inner, const uint8_t* r,
                                              const uint8_t* public_key) {
    const auto compress =
        [](const sha256::State<Word>& state, const std::array<Word, 16>& block)
            LUX_INLINE_LAMBDA { return Flow<Word>::template call<sha256::compressed<Word>>(state, block); };
    const Node<Scalar> randomness = node(r), key = node(public_key);
    std::array<Word, 16> block;
    unrolled<16>([&](size_t i) LUX_INLINE_LAMBDA {
      block[i] = i < 4 ? Word(randomness[i]) : i < 8 ? Word(key[i - 4]) : inner[i - 8];
    });
    const sha256::State<Word> seeded = compress(sha256::initial<Word>(), block);
    std::array<Word, 16> output;
    unrolled<2>([&](uint32_t counter) LUX_INLINE_LAMBDA {
      unrolled<16>([&](size_t i) LUX_INLINE_LAMBDA {
        block[i] = Word(i == 0 ? counter : i == 1 ? kEnd : i == 15 ? 8 * 68 : 0);
      });
      const sha256::State<Word> half = compress(seeded, block);
      unrolled<8>([&](size_t i) LUX_INLINE_LAMBDA { output[8 * counter + i] = swap_bytes32(half[i]); });
    });
    return read_words<MessageDigest>(reinterpret_cast<const uint8_t*>(output.data()));
  }

 private:
  static constexpr uint32_t kAddressBytes = 22, kEnd = uint32_t{Sha256::kMarker} << 24;

  static LUX_INLINE constexpr uint32_t bits(uint32_t count) {
    return 8 * (Sha256::kBlockBytes + kAddressBytes + kNodeBytes * count);
  }

  template <class Word>
  static LUX_INLINE sha256::State<Word> state_of(const Tweak<Word>& t) {
    return {t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7]};
  }

  // The low half of `first`, and then the high half of `second`.
  template <class Word>
  static LUX_INLINE Word across(const Word& first, const Word& second) {
    return rotl<16>(choose(Word(0xFFFFU), first, second));
  }
};

}  // namespace lux::math::slhdsa
