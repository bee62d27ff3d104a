// The suite of the SHAKE sets (FIPS 205, section 11.1).
#pragma once

#include "math/hash/sponge.hpp"
#include "math/slhdsa/suite.hpp"

namespace lux::math::slhdsa {

struct Shake {
  using Scalar = uint64_t;
  template <class Word>
  using Node = std::array<Word, 2>;
  template <class Word>
  using Tweak = std::array<Word, 6>;
  using Seed = Node<Scalar>;
  using MessageHash = Keccak256;  // SHAKE256 but for the marker
  static constexpr uint8_t kMarker = Shake256::kSuffix;

  static LUX_INLINE Node<Scalar> node(const uint8_t* bytes) { return read_words<Node<Scalar>>(bytes); }
  static LUX_INLINE uint32_t byte(const Node<Scalar>& node, uint32_t i) {
    return node[i / 8] >> 8 * (i % 8) & 0xFF;
  }

  template <class Word>
  static LUX_INLINE Seed seed(const uint8_t* bytes) {
    return node(bytes);
  }

  static LUX_INLINE Tweak<Scalar> tweak(const Seed& seed, const Address& at) {
    const auto both = [](uint32_t first, uint32_t second) {
      return big_endian(first) | big_endian(second) << 32;
    };
    return {seed[0],
            seed[1],
            both(at.layer, 0),
            both(at.tree >> 32, at.tree),
            both(at.type, at.pair),
            both(at.height, at.index)};
  }

  template <class Word>
  static LUX_INLINE Node<Word> step(const Tweak<Word>& t, uint32_t index, const Node<Word>& node) {
    auto state = Shake256::padded(
        std::array{t[0], t[1], t[2], t[3], t[4], t[5] ^ Word(Scalar{index} << 56), node[0], node[1]});
    // Outside the loop, the first round folds its constant lanes and the last drops all but two.
    constexpr Scalar kFirst = keccak::kRoundConstants.front(), kLast = keccak::kRoundConstants.back();
    state = keccak::round(state, Word(kFirst));
    keccak::round_pairs<1, keccak::kRounds / 2 - 1>(state);
    state = keccak::round(state, Word(kLast));
    return {state[0], state[1]};
  }

  template <class Word, class WordAt>
  static LUX_INLINE Node<Word> hash(const Tweak<Word>& tweak, uint32_t count, const WordAt& word_at) {
    constexpr uint32_t kRate = Shake256::kRateWords, kBefore = std::tuple_size_v<Tweak<Word>>;
    const uint32_t words = 2 * count, blocks = (kBefore + words) / kRate + 1;
    keccak::State<Word> state = Keccak256::initial<Word>();
    unrolled<kBefore>([&](size_t i) LUX_INLINE_LAMBDA { state[i] = tweak[i]; });
    Flow<Word>::repeat(blocks, [&](uint32_t block) LUX_INLINE_LAMBDA {
      unrolled<kRate>([&](uint32_t i) LUX_INLINE_LAMBDA {
        const uint32_t at = block * kRate + i - kBefore;  // It wraps over the tweak.
        state[i] = state[i] ^ (at < words ? word_at(at) : Word(Scalar{at == words ? Shake256::kSuffix : 0U}));
      });
      state[kRate - 1] = state[kRate - 1] ^ Word(block + 1 == blocks ? keccak::kFinalBit : 0);
      keccak::permute(state);
    });
    return {state[0], state[1]};
  }

  template <class Word>
  static LUX_INLINE MessageDigest digest(const DigestInput& input) {
    return digest_from(Shake256::absorbed<Word>(Joined<5>(input)), input[0].data, input[1].data);
  }

  template <class Word>
  static LUX_INLINE MessageDigest digest_from(const keccak::State<Word>& state, const uint8_t*,
                                              const uint8_t*) {
    return read_words<MessageDigest>(reinterpret_cast<const uint8_t*>(state.data()));
  }
};

}  // namespace lux::math::slhdsa
