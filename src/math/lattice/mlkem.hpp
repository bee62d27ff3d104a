// ML-KEM decapsulation (FIPS 203, algorithm 18), as steps that a backend schedules. No branch or address
// depends on a secret. It asks of a Machine:
//
//   unpack(bytes, bits)           256 unsigned fields, reading no byte outside them
//   pack(p, bits, bytes)          the reverse, for at most 6 bits
//   unpack_word<Bits>(bytes, w)   word w of a spectrum of such fields; it may read 16 bytes past them
//   or_of_lanes(word)
#pragma once

#include "math/lattice/product.hpp"
#include "math/lattice/sampling.hpp"

namespace lux::math::mlkem {

using namespace lattice;

inline constexpr uint32_t kMostRank = 4, kSecretBytes = 32, kKeyBits = 12, kSmallEta = 2;

// FIPS 203, table 2.
struct Set {
  uint32_t rank, eta, u_bits, v_bits;

  LUX_INLINE constexpr uint32_t entries() const { return rank * rank; }
  LUX_INLINE constexpr uint32_t vector_bytes() const { return 32 * kKeyBits * rank; }
  LUX_INLINE constexpr uint32_t ciphertext_bytes() const { return 32 * (u_bits * rank + v_bits); }
};

// `number` is 512, 768 or 1024.
constexpr Set set_of(uint32_t number) {
  constexpr Set kSets[] = {{2, 3, 10, 4}, {3, 2, 10, 4}, {4, 2, 11, 5}};
  return kSets[number / kDegree - 2];
}

// The parts of a decapsulation key.
struct Key {
  const uint8_t *s, *t, *rho, *hash, *z;

  LUX_INLINE Key(const Set& set, const uint8_t* bytes)
      : s(bytes),
        t(s + set.vector_bytes()),
        rho(t + set.vector_bytes()),
        hash(rho + kSeedBytes),
        z(hash + kSeedBytes) {}
};

using Seed = std::array<uint64_t, kSeedWords>;

// What one item's steps hand to each other.
struct Secrets {
  Seed message, rejection;
  std::array<uint64_t, 2 * kSeedWords> derived;                     // K' and r'
  std::array<uint64_t, 8 * kSmallEta * (2 * kMostRank + 1)> noise;  // the bytes of y, e1 and e2
};

// Polynomial i of y, e1 and e2 has this width, and its bytes start at this word.
LUX_INLINE uint32_t noise_eta(const Set& set, uint32_t i) { return i < set.rank ? set.eta : kSmallEta; }
LUX_INLINE uint32_t noise_start(const Set& set, uint32_t i) {
  return 8 * (kSmallEta * i + (set.eta - kSmallEta) * (i < set.rank ? i : set.rank));
}

// Gives what Key::hash must be.
template <class Hasher>
LUX_INLINE void hash_key(Hasher& hasher, const Set& set, const Key& key, Seed& hash) {
  hasher.template digest<Sha3Of256>(output(hash), ByteSpan{key.t, set.vector_bytes() + kSeedBytes});
}

// Encryption takes the matrix transposed.
template <class Hasher, class Sink>
LUX_INLINE void sample_matrix(Hasher& hasher, const Set& set, const Key& key, uint32_t entry,
                              const Sink& sink) {
  sample_entry(hasher, key.rho, entry % set.rank, entry / set.rank, sink);
}

template <class Hasher>
LUX_INLINE void hash_ciphertext(Hasher& hasher, const Set& set, const Key& key, const uint8_t* ciphertext,
                                Secrets& secrets) {
  hasher.template digest<Shake256>(output(secrets.rejection), ByteSpan{key.z, kSeedBytes},
                                   ByteSpan{ciphertext, set.ciphertext_bytes()});
}

// After decrypt().
template <class Hasher>
LUX_INLINE void hash_message(Hasher& hasher, const Key& key, Secrets& secrets) {
  const Seed &m = secrets.message, h = words_of<kSeedWords>(key.hash);
  const std::array<uint64_t, 2 * kSeedWords> words{m[0], m[1], m[2], m[3], h[0], h[1], h[2], h[3]};
  hasher.template expand<Sha3Of512>(words, sizeof words, output(secrets.derived));
}

// After hash_message().
template <class Hasher>
LUX_INLINE void sample_noise(Hasher& hasher, const Set& set, Secrets& secrets) {
  const uint64_t* r = &secrets.derived[kSeedWords];
  LUX_NO_UNROLL
  for (uint32_t i = 0; i <= 2 * set.rank; ++i) {
    const Output bytes{&secrets.noise[noise_start(set, i)], 8 * noise_eta(set, i)};
    expand_seed<Shake256>(hasher, {r[0], r[1], r[2], r[3]}, i, 1, bytes);
  }
}

// Compress, for a in [-q, 2 q). The estimate of x 2^bits / q is low by less than 1.41, and the remainder
// corrects it.
template <class Word>
LUX_INLINE Word compressed(const Word& a, uint32_t bits) {
  constexpr int32_t kQ = KemRing::kModulus, kReciprocal = (1 << 24) / kQ;
  const Word x = canonical(a, Word(kQ));
  const Word estimate = mul_high(x << 3, Word(kReciprocal >> (11 - bits)));
  const Word one_more = (Word(kQ / 2) + estimate * Word(kQ) - (x << bits)) >> 15;
  return (estimate - one_more) & Word((1 << bits) - 1);
}

// Decompress: one more bit of y q / 2^bits, and then rounding.
template <class Word>
LUX_INLINE Word decompressed(const Word& y, uint32_t bits) {
  return (mul_high(y << (15 - bits), Word(4 * KemRing::kModulus)) + Word(1)) >> 1;
}

// Algorithm 8, for an eta of 2 or 3.
template <class M>
LUX_FORMULA Polynomial<M> noise(const Set& set, const Secrets& secrets, uint32_t i) {
  using Word = typename M::Word;
  const uint32_t eta = noise_eta(set, i);
  const Word firsts(1 + (1 << eta)), thirds(eta == 3 ? 1 + (1 << eta) : 0), low((1 << eta) - 1);
  Polynomial<M> p = M::unpack(reinterpret_cast<const uint8_t*>(&secrets.noise[noise_start(set, i)]), 2 * eta);
  LUX_EACH_WORD
  for (Word& x : p) {
    const Word counts = (x & firsts) + ((x >> 1) & firsts) + ((x >> 2) & thirds);
    x = (counts & low) - (counts >> eta);
  }
  return p;
}

// Key::s or Key::t, as a row for inner_product().
template <class M>
struct KeyRow {
  const uint8_t* bytes;

  LUX_INLINE typename M::Word operator()(size_t j, size_t w) const {
    return M::template unpack_word<kKeyBits>(bytes + 32 * kKeyBits * j, w);
  }
};

// Algorithm 15. `vector` is a work area for set.rank polynomials, and gets no secret.
template <class M>
LUX_FORMULA void decrypt(const Set& set, const Key& key, const uint8_t* ciphertext, const Factors<M>& vector,
                         Secrets& secrets) {
  for (uint32_t j = 0; j < set.rank; ++j, ciphertext += 32 * set.u_bits) {
    Polynomial<M> u = M::unpack(ciphertext, set.u_bits);
    LUX_EACH_WORD
    for (auto& word : u) word = decompressed(word, set.u_bits);
    vector.set(j, u);
  }
  Polynomial<M> m = inner_product(KeyRow<M>{key.s}, vector, set.rank);
  const Polynomial<M> v = M::unpack(ciphertext, set.v_bits);
  LUX_EACH_WORD
  for (size_t w = 0; w < kWords<M>; ++w)
    m[w] = compressed(reduced<KemRing>(decompressed(v[w], set.v_bits) - m[w]), 1);
  M::pack(m, 1, reinterpret_cast<uint8_t*>(secrets.message.data()));
}

// Not zero where p + error, compressed, is not what `bytes` hold.
template <class M>
LUX_FORMULA typename M::Word mismatch(const Polynomial<M>& p, const Polynomial<M>& error,
                                      const uint8_t* bytes, uint32_t bits) {
  const Polynomial<M> given = M::unpack(bytes, bits);
  typename M::Word difference(0);
  LUX_EACH_WORD
  for (size_t w = 0; w < kWords<M>; ++w)
    difference = difference | (compressed(p[w] + error[w], bits) ^ given[w]);
  return difference;
}

// Algorithm 14, after sample_noise() and sample_matrix(). All ones if it does not give `ciphertext`, else
// zero.
template <class M>
LUX_FORMULA uint32_t rejection_mask(const Set& set, const Key& key, const uint8_t* ciphertext,
                                    const KemRing::Scalar* matrix, const Factors<M>& vector,
                                    const Secrets& secrets) {
  using Word = typename M::Word;
  for (uint32_t j = 0; j < set.rank; ++j) {
    Polynomial<M> y = noise<M>(set, secrets, j);
    vector.set(j, y);
  }
  Word difference(0);
  for (uint32_t i = 0; i < set.rank; ++i, ciphertext += 32 * set.u_bits) {
    const Polynomial<M> u =
        inner_product(StoredRow<M>{matrix + i * set.rank * M::kEntrySize}, vector, set.rank);
    difference = difference | mismatch<M>(u, noise<M>(set, secrets, set.rank + i), ciphertext, set.u_bits);
  }
  Polynomial<M> error = noise<M>(set, secrets, 2 * set.rank);
  const Polynomial<M> m = M::unpack(bytes_in(secrets.message).data, 1);
  LUX_EACH_WORD
  for (size_t w = 0; w < kWords<M>; ++w) error[w] = error[w] + m[w] * Word((KemRing::kModulus + 1) / 2);
  difference = difference |
               mismatch<M>(inner_product(KeyRow<M>{key.t}, vector, set.rank), error, ciphertext, set.v_bits);
  return settled(static_cast<uint32_t>(-M::or_of_lanes(difference) >> 31));
}

// Byte i of the shared secret.
LUX_INLINE uint8_t secret_byte(const Secrets& secrets, uint32_t rejected, size_t i) {
  return static_cast<uint8_t>(
      choose<uint32_t>(rejected, bytes_in(secrets.rejection).data[i], bytes_in(secrets.derived).data[i]));
}

}  // namespace lux::math::mlkem
