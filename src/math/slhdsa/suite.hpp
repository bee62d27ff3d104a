// SLH-DSA's hash functions (FIPS 205, section 11). Each suite, Shake or Sha2, has
//
//   Node<Word>, Tweak<Word>       a node as the hash reads it, and what precedes it: PK.seed and an address
//   seed(bytes), tweak(seed, address)
//   step(tweak, index, node)      F, with `index` added to the address
//   hash(tweak, count, word_at)   F, H or T of `count` nodes, whose words are word_at(0) and on
//   digest(message)               H_msg
//   MessageHash, kMarker          its pass over the message, in the form of hash/blocks.hpp
//   digest_from(state, R, key)    H_msg, from the state after that pass
//
// seed() and the digests take a Word of one value.
#pragma once

#include "math/hash/joined.hpp"
#include "math/slhdsa/parameters.hpp"

namespace lux::math::slhdsa {

// R, the key, the pure form's two bytes and context, and the message.
using DigestInput = std::array<ByteSpan, 5>;
// Its first m bytes count, which are at most 34.
using MessageDigest = std::array<uint8_t, 40>;

// The pure form's two bytes.
using Prefix = std::array<uint8_t, 2>;
LUX_INLINE constexpr Prefix prefix_of(ByteSpan context) { return {0, static_cast<uint8_t>(context.size)}; }

LUX_INLINE DigestInput digest_input(const uint8_t* signature, const uint8_t* key, bool pure,
                                    const Prefix& prefix, ByteSpan context, ByteSpan message) {
  return {{{signature, kNodeBytes},
           {key, kKeyBytes},
           {prefix.data(), pure ? prefix.size() : 0},
           context,
           message}};
}

template <class Words>
LUX_INLINE Words read_words(const uint8_t* bytes) {
  Words words;
  memcpy(&words, bytes, sizeof words);
  return words;
}

LUX_INLINE constexpr uint64_t big_endian(uint32_t value) {
  return value << 24 | (value & 0xFF00) << 8 | (value >> 8 & 0xFF00) | value >> 24;
}

}  // namespace lux::math::slhdsa
