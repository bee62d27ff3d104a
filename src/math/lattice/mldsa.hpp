// ML-DSA verification (FIPS 204, algorithm 8), as steps that a backend schedules. It asks of a Machine what
// mlkem.hpp does, and prefetch(entries, count).
#pragma once

#include "math/lattice/product.hpp"
#include "math/lattice/sampling.hpp"

namespace lux::math::mldsa {

using namespace lattice;

inline constexpr uint32_t kMostRows = 8, kMostColumns = 7, kKeyBits = 10, kDroppedBits = 13;

// FIPS 204, table 1. gamma1 is 2^(z_bits - 1), and gamma2 is (q - 1) / (2 high_values).
struct Set {
  uint32_t rows, columns, tau, beta, omega, z_bits, high_values, high_bits, commitment_bytes;

  LUX_INLINE constexpr uint32_t entries() const { return rows * columns; }
  LUX_INLINE constexpr uint32_t key_bytes() const { return kSeedBytes + 32 * kKeyBits * rows; }
  // Where they start in a signature.
  LUX_INLINE constexpr uint32_t z_at(uint32_t j) const { return commitment_bytes + 32 * z_bits * j; }
  LUX_INLINE constexpr uint32_t hints_at() const { return z_at(columns); }
};

// `number` is 44, 65 or 87.
constexpr Set set_of(uint32_t number) {
  if (number == 44) return {4, 4, 39, 78, 80, 18, 44, 6, 32};
  return number == 65 ? Set{6, 5, 49, 196, 55, 20, 16, 4, 48} : Set{8, 7, 60, 120, 75, 20, 16, 4, 64};
}

using Hash = std::array<uint64_t, 8>;

// A polynomial with a byte for each coefficient.
struct alignas(16) Small {
  std::array<uint8_t, kDegree> bytes;
};

// What one item's steps hand to each other.
struct Work {
  Small challenge;  // 0 stands for 0, 1 for 1, and 2 for -1
  std::array<Small, kMostRows> hints;
  std::array<uint64_t, 16 * kMostRows> high_bits;  // w1, encoded
  Hash mu, commitment;
  std::array<uint8_t, 2> prefix;  // of M'
  uint32_t well_formed;           // 0 or 1; a shader stores a whole word best
};

// Gives tr.
template <class Hasher>
LUX_INLINE void hash_key(Hasher& hasher, const Set& set, const uint8_t* key, Hash& hash) {
  hasher.template digest<Shake256>(output(hash), ByteSpan{key, set.key_bytes()});
}

template <class Hasher, class Sink>
LUX_INLINE void sample_matrix(Hasher& hasher, const Set& set, const uint8_t* key, uint32_t entry,
                              const Sink& sink) {
  sample_entry(hasher, key, entry / set.columns, entry % set.columns, sink);
}

// Gives mu. Unless `pure`, `message` is M' itself and there is no context.
template <class Hasher>
LUX_INLINE void hash_message(Hasher& hasher, const Hash& key_hash, bool pure, ByteSpan context,
                             ByteSpan message, Work& work) {
  work.prefix = {0, static_cast<uint8_t>(context.size)};
  hasher.template digest<Shake256>(output(work.mu), bytes_in(key_hash),
                                   ByteSpan{work.prefix.data(), pure ? 2U : 0U},
                                   ByteSpan{context.data, pure ? context.size : 0}, message);
}

// The sink of algorithm 29. `c` starts as zero.
struct Ball {
  uint8_t* c;  // as in Work
  uint32_t next;
  bool started = false;
  uint64_t signs = 0;

  LUX_INLINE bool operator()(const uint64_t* block) {
    std::array<uint64_t, Shake256::kRateWords> words;  // A GPU cannot index the block, which is in registers.
    LUX_UNROLL
    for (size_t i = 0; i < words.size(); ++i) words[i] = block[i];
    Ball ball = *this;  // which no store to `c` can change
    if (!started) ball.signs = words[0];
    for (size_t at = started ? 0 : sizeof signs; at < sizeof words && ball.next < kDegree; ++at) {
      const uint32_t j = bytes_in(words).data[at];
      if (j > ball.next) continue;
      ball.c[ball.next++] = ball.c[j];
      ball.c[j] = static_cast<uint8_t>(1 + ball.signs % 2);
      ball.signs /= 2;
    }
    *this = {c, ball.next, true, ball.signs};
    return next == kDegree;
  }
};

// Algorithm 21: whether `bytes` is the one encoding of some hints.
LUX_INLINE bool read_hints(const Set& set, const uint8_t* bytes, Small* hints) {
  for (uint32_t i = 0; i < set.rows; ++i) hints[i] = {};
  uint32_t at = 0;
  for (uint32_t i = 0; i < set.rows; ++i) {
    const uint32_t end = bytes[set.omega + i];
    if (end < at || end > set.omega) return false;
    for (uint32_t least = 0; at < end; ++at) {
      const uint32_t place = bytes[at];
      if (place < least) return false;
      hints[i].bytes[place] = 1;
      least = place + 1;
    }
  }
  uint32_t unused = 0;
  for (; at < set.omega; ++at) unused |= bytes[at];
  return unused == 0;
}

// Gives the hints and the challenge.
template <class Hasher>
LUX_INLINE void read_signature(Hasher& hasher, const Set& set, const uint8_t* signature, Work& work) {
  work.well_formed = read_hints(set, signature + set.hints_at(), work.hints.data());
  work.challenge = {};
  hasher.template expand<Shake256>(
      words_of<8>(signature, set.commitment_bytes), set.commitment_bytes,
      Ball{work.challenge.bytes.data(), static_cast<uint32_t>(kDegree - set.tau)});
}

// Algorithm 40, for a in [-q, 2 q) and a hint of 0 or 1.
template <class Word>
class HintUser {
 public:
  LUX_INLINE explicit HintUser(const Set& set)
      : HintUser(static_cast<int32_t>(set.high_values), set.high_values == 16 ? kSteps / 16 : kSteps / 44) {}

  LUX_INLINE Word operator()(const Word& a, const Word& hint) const {
    const Word r = canonical(a, Word(DsaRing::kModulus));
    // 2^9 divides the step. What is left of the dividend is below 2^25 / divisor, so the quotient is exact.
    const Word high = (((r + below_half_) >> 9) * reciprocal_) >> 25;
    const Word upwards = hint & ((high * step_ - r) >> 31);
    return canonical(high + upwards + upwards - hint, values_);
  }

 private:
  static constexpr int32_t kSteps = DsaRing::kModulus - 1;

  LUX_INLINE HintUser(int32_t values, int32_t step)
      : values_(values), step_(step), below_half_(step / 2 - 1), reciprocal_((1 << 25) / (step >> 9) + 1) {}

  Word values_, step_, below_half_, reciprocal_;
};

// Gives w1, after read_signature() and sample_matrix(), and returns whether z is short enough. `vector` is a
// work area for set.columns + 1 polynomials.
template <class M>
LUX_FORMULA bool find_high_bits(const Set& set, const uint8_t* key, const uint8_t* signature,
                                const DsaRing::Scalar* matrix, const Factors<M>& vector, Work& work) {
  using Word = typename M::Word;
  const int32_t gamma1 = 1 << (set.z_bits - 1);
  const Word bound(gamma1 - static_cast<int32_t>(set.beta) - 1);
  Word too_long(0);
  for (uint32_t j = 0; j < set.columns; ++j) {
    Polynomial<M> z = M::unpack(signature + set.z_at(j), set.z_bits);
    LUX_EACH_WORD
    for (Word& word : z) {
      word = Word(gamma1) - word;
      too_long = too_long | (bound - word) | (bound + word);
    }
    vector.set(j, z);
  }
  Polynomial<M> minus_c = M::unpack(work.challenge.bytes.data(), 8);
  LUX_EACH_WORD
  for (Word& word : minus_c) word = (word >> 1) - (word & Word(1));
  vector.set(set.columns, minus_c);

  const HintUser<Word> use_hint(set);
  for (uint32_t i = 0; i < set.rows; ++i, matrix += set.columns * M::kEntrySize) {
    M::prefetch(matrix, set.columns);
    Polynomial<M> t = M::unpack(key + kSeedBytes + 32 * kKeyBits * i, kKeyBits);
    LUX_EACH_WORD
    for (Word& word : t) word = word << kDroppedBits;
    transform<M>(t);
    Polynomial<M> w =
        inner_product(StoredRow<M>{matrix}, vector, set.columns, [&](size_t at) LUX_INLINE_LAMBDA {
          return plus_product<M>(M::zero_sum(), t[at], vector.at(set.columns, at));
        });
    const Polynomial<M> hints = M::unpack(work.hints[i].bytes.data(), 8);
    LUX_EACH_WORD
    for (size_t at = 0; at < kWords<M>; ++at) w[at] = use_hint(w[at], hints[at]);
    M::pack(w, set.high_bits, reinterpret_cast<uint8_t*>(work.high_bits.data()) + 32 * set.high_bits * i);
  }
  return M::or_of_lanes(too_long) >= 0;
}

// `mu` has 64 bytes.
template <class Hasher>
LUX_INLINE void hash_commitment(Hasher& hasher, const Set& set, const uint8_t* mu, Work& work) {
  work.commitment = {};
  hasher.template digest<Shake256>(Output{work.commitment.data(), set.commitment_bytes / 8},
                                   ByteSpan{mu, sizeof(Hash)},
                                   bytes_in(work.high_bits, 32 * set.high_bits * set.rows));
}

LUX_INLINE bool verdict(const Set& set, const uint8_t* signature, const Work& work) {
  return work.well_formed != 0 && same_bytes(work.commitment, signature, set.commitment_bytes);
}

}  // namespace lux::math::mldsa
