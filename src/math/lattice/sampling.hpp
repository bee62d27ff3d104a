// What both schemes take from their sponges. They describe each hash to a Hasher, which may run it at once or
// later:
//
//   digest<Sponge>(output, parts...)    a message of any length; the rate is SHAKE256's
//   expand<Sponge>(words, bytes, sink)  a message that fits one block, and is zero past its `bytes`
//
// sink(block) takes the words of each block of output in turn, and returns whether it has had enough.
#pragma once

#include "math/hash/sponge.hpp"
#include "math/lattice/ring.hpp"

namespace lux::math::lattice {

inline constexpr size_t kSeedBytes = 32, kSeedWords = kSeedBytes / 8;

// A sink that copies `count` words. They fit one block unless the rate is SHAKE256's.
struct Output {
  uint64_t* words;
  uint32_t count;

  LUX_INLINE bool operator()(const uint64_t* block) {
    constexpr uint32_t kRate = Shake256::kRateWords;
    LUX_UNROLL
    for (uint32_t i = 0; i < kRate; ++i) {
      if (i < count) words[i] = block[i];
    }
    if (count <= kRate) return true;
    words += kRate;
    count -= kRate;
    return false;
  }
};

template <size_t N>
LUX_INLINE Output output(std::array<uint64_t, N>& words) {
  return {words.data(), N};
}

template <size_t N>
LUX_INLINE ByteSpan bytes_in(const std::array<uint64_t, N>& words, size_t size = 8 * N) {
  return {reinterpret_cast<const uint8_t*>(words.data()), size};
}

// At most N words at any alignment, and then zeros.
template <size_t N>
LUX_INLINE std::array<uint64_t, N> words_of(const uint8_t* bytes, size_t size = 8 * N) {
  return joined(ByteSpan{bytes, size}).template next<uint64_t, N>(0);
}

// Whether the first `size` bytes of `words`, which has zeros after them, are those at `bytes`. For public
// data.
template <size_t N>
LUX_INLINE bool same_bytes(const std::array<uint64_t, N>& words, const uint8_t* bytes, size_t size = 8 * N) {
  const auto others = words_of<N>(bytes, size);
  uint64_t difference = 0;
  LUX_UNROLL
  for (size_t i = 0; i < N; ++i) difference |= words[i] ^ others[i];
  return difference == 0;
}

// Hashes a seed followed by `index_bytes` bytes of `index`.
template <class Sponge, class Hasher, class Sink>
LUX_INLINE void expand_seed(Hasher& hasher, const std::array<uint64_t, kSeedWords>& seed, uint32_t index,
                            size_t index_bytes, const Sink& sink) {
  const std::array<uint64_t, kSeedWords + 1> words{seed[0], seed[1], seed[2], seed[3], index};
  hasher.template expand<Sponge>(words, kSeedBytes + index_bytes, sink);
}

// Entry (row, column) of the standards' matrix A. The sink takes blocks until 256 candidates have passed.
template <class Hasher, class Sink>
LUX_INLINE void sample_entry(Hasher& hasher, const uint8_t* rho, uint32_t row, uint32_t column,
                             const Sink& sink) {
  expand_seed<Shake128>(hasher, words_of<kSeedWords>(rho), column | row << 8, 2, sink);
}

// In a block of SHAKE128.
template <class Ring>
inline constexpr uint32_t kCandidates = 8 * Shake128::kRateBytes / Ring::kCandidateBits;
template <class Ring>
inline constexpr uint32_t kCandidateMask = std::bit_ceil(uint32_t{Ring::kModulus}) - 1;

// Writes the block's candidates that are below q (FIPS 203, algorithm 7; FIPS 204, algorithm 30), and returns
// their number. `kept` has room for all candidates.
template <class Ring, class Kept>
LUX_INLINE uint32_t keep_candidates(const uint64_t* block, Kept* kept) {
  const auto half = [&](uint32_t i)
                        LUX_INLINE_LAMBDA { return static_cast<uint32_t>(block[i / 2] >> 32 * (i % 2)); };
  uint32_t count = 0;
  LUX_UNROLL
  for (uint32_t first = 0; first < 8 * Shake128::kRateBytes; first += Ring::kCandidateBits) {
    const uint64_t window = uint64_t{half((first + Ring::kCandidateBits - 1) / 32)} << 32 | half(first / 32);
    const uint32_t candidate = static_cast<uint32_t>(window >> first % 32) & kCandidateMask<Ring>;
    kept[count] = static_cast<Kept>(candidate);
    count += (candidate - Ring::kModulus) >> 31;
  }
  return count;
}

}  // namespace lux::math::lattice
