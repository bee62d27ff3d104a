// H1 to H5 of FROST(secp256k1, SHA-256): RFC 9591, section 6.5.
#pragma once

#include <string_view>

#include "math/hash/joined.hpp"
#include "math/hash/sha256.hpp"
#include "math/signature/secp256k1.hpp"

namespace lux::math::secp256k1::frost {

using HashBytes = std::array<uint8_t, kDigestBytes>;

inline constexpr std::string_view kContext = "FROST-secp256k1-SHA256-v1";
// A scalar is reduced from this many bytes, which leaves no bias to speak of.
inline constexpr size_t kWideBytes = 48;

// The context string and then `name`, with room on both sides.
template <size_t Before = 0, size_t After = 0, size_t N>
constexpr auto tag(const char (&name)[N]) {
  std::array<uint8_t, Before + kContext.size() + N - 1 + After> bytes{};
  std::copy_n(name, N - 1, std::ranges::copy(kContext, bytes.begin() + Before).out);
  return bytes;
}

// What expand_message_xmd (RFC 9380) appends to a message: two bytes of length, a counter, a tag and its
// size.
inline constexpr size_t kTagAt = 3;
template <size_t N>
constexpr auto expansion_suffix(const char (&name)[N]) {
  auto bytes = tag<kTagAt, 1>(name);
  bytes[1] = kWideBytes;
  bytes.back() = bytes.size() - kTagAt - 1;
  return bytes;
}

inline constexpr auto kRho = expansion_suffix("rho");
inline constexpr auto kChallenge = expansion_suffix("chal");
inline constexpr auto kNonce = expansion_suffix("nonce");
inline constexpr auto kMessage = tag("msg"), kCommitments = tag("com");
inline constexpr std::array<uint8_t, Sha256::kBlockBytes> kZeroBlock{};
inline constexpr Constant kLimbsEnd = Constant::power_of_two(256);

template <size_t N>
LUX_INLINE ByteSpan span_of(const std::array<uint8_t, N>& bytes) {
  return {bytes.data(), N};
}

using Parts = std::array<ByteSpan, 5>;

// SHA-256 of the parts joined, block by block.
class PartsReader {
 public:
  LUX_INLINE explicit PartsReader(const Parts& parts)
      : whole_(parts), left_(Sha256::blocks(whole_.length())) {}

  LUX_INLINE void start_at(uint64_t block) {
    whole_.skip(block * Sha256::kBlockBytes);
    left_ -= block;
  }

  // Says whether another block follows.
  LUX_INLINE bool absorb_next(sha256::State<uint32_t>& state) {
    const bool more = --left_ != 0;
    Sha256::absorb<uint32_t>(state, whole_.next<uint32_t, 16>(Sha256::kMarker),
                             {Sha256::tags(message(whole_.length())), 0, more ? 0 : ~0U});
    return more;
  }

 private:
  Joined<5> whole_;
  uint64_t left_;
};

LUX_OUTLINE inline HashBytes sha256_of(const Parts& parts) {
  PartsReader reader(parts);
  auto state = Sha256::initial<uint32_t>();
  for (bool more = true; more;) more = reader.absorb_next(state);
  const auto words = Sha256::digest(state);
  HashBytes digest;
  memcpy(digest.data(), words.data(), sizeof digest);
  return digest;
}

// kWideBytes, big-endian, mod n.
template <class Limb>
LUX_FORMULA Scalar<Limb> wide_scalar(const uint8_t* bytes) {
  constexpr size_t kLimbs = Scalar<Limb>::kLimbs;
  auto wide = zero_limbs<Limb, 2 * kLimbs>();
  LUX_UNROLL
  for (size_t i = 0; i < kWideBytes; ++i) {
    wide[i / sizeof(Limb)] |= Limb{bytes[kWideBytes - 1 - i]} << 8 * (i % sizeof(Limb));
  }
  return Scalar<Limb>::from_integer(part<kLimbs>(wide)) +
         Scalar<Limb>::from_integer(part<kLimbs, kLimbs>(wide)) *
             Scalar<Limb>::template constant<kLimbsEnd>();
}

// hash_to_field of a, b and c joined has two halves. The seed is the hash of these parts.
LUX_INLINE Parts seed_parts(ByteSpan suffix, ByteSpan a, ByteSpan b, ByteSpan c) {
  return {span_of(stored<kZeroBlock>()), a, b, c, suffix};
}

template <class Limb>
LUX_INLINE Scalar<Limb> scalar_of_seed(ByteSpan suffix, const HashBytes& seed) {
  const ByteSpan tagged{suffix.data + kTagAt, suffix.size - kTagAt};
  std::array<uint8_t, 2 * kDigestBytes> expanded;
  HashBytes last{};
  LUX_NO_UNROLL
  for (uint8_t counter = 1; counter <= 2; ++counter) {
    for (size_t i = 0; i < last.size(); ++i) last[i] ^= seed[i];
    last = sha256_of({span_of(last), {&counter, 1}, tagged});
    memcpy(&expanded[(counter - 1) * kDigestBytes], last.data(), kDigestBytes);
  }
  return wide_scalar<Limb>(expanded.data());
}

template <class Limb>
LUX_OUTLINE Scalar<Limb> hash_to_scalar(ByteSpan suffix, ByteSpan a, ByteSpan b, ByteSpan c) {
  return scalar_of_seed<Limb>(suffix, sha256_of(seed_parts(suffix, a, b, c)));
}

// What all binding factors of a signing hash between the key and the identifier: H4, then H5.
using Transcript = std::array<HashBytes, 2>;

LUX_INLINE Parts message_parts(ByteSpan message) { return {span_of(stored<kMessage>()), message}; }
LUX_INLINE Parts commitment_parts(ByteSpan commitments) {
  return {span_of(stored<kCommitments>()), commitments};
}

LUX_FORMULA Transcript transcript(ByteSpan message, ByteSpan commitments) {
  return {sha256_of(message_parts(message)), sha256_of(commitment_parts(commitments))};
}

template <class Limb>
LUX_FORMULA Scalar<Limb> binding_factor(ByteSpan group_key, const Transcript& hashes, ByteSpan identifier) {
  const ByteSpan both{reinterpret_cast<const uint8_t*>(&hashes), sizeof hashes};
  return hash_to_scalar<Limb>(span_of(stored<kRho>()), group_key, both, identifier);
}

template <class Limb>
LUX_FORMULA Scalar<Limb> challenge(ByteSpan group_commitment, ByteSpan group_key, ByteSpan message) {
  return hash_to_scalar<Limb>(span_of(stored<kChallenge>()), group_commitment, group_key, message);
}

template <class Limb>
LUX_FORMULA Scalar<Limb> nonce(ByteSpan randomness, ByteSpan secret) {
  return hash_to_scalar<Limb>(span_of(stored<kNonce>()), randomness, secret, {});
}

}  // namespace lux::math::secp256k1::frost
