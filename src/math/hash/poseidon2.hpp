// Poseidon2 (ePrint 2023/323) as gnark-crypto sets it up for BN254's scalar field: width 2, x^5, and 50
// partial rounds between two runs of 3 full ones.
#pragma once

#include <bit>
#include <cstring>
#include <string_view>

#include "math/curve/bn254.hpp"
#include "math/field/montgomery.hpp"
#include "math/hash/keccak.hpp"

namespace lux::math::poseidon2 {

using Prime = Bn254::Scalar;

inline constexpr uint32_t kFullRun = 3, kPartialRounds = 50, kRounds = 2 * kFullRun + kPartialRounds;
inline constexpr std::string_view kSeed = "Poseidon2-BN254[t=2,rF=6,rP=50,d=5]";

LUX_INLINE constexpr bool is_full(uint32_t round) { return round < kFullRun || round >= kRounds - kFullRun; }

// By round and lane. A key that the permutation lacks is 0, as are those of the round after the last.
template <class F>
using Keys = std::array<std::array<F, 2>, kRounds + 1>;

// Each key is the Keccak-256 of the digest before it, read big-endian. The first digest is the seed's.
inline Keys<MontgomeryField<Prime, uint64_t>> derive_keys() {
  using F = MontgomeryField<Prime, uint64_t>;
  keccak::State<uint64_t> state{};
  std::memcpy(state.data(), kSeed.data(), kSeed.size());
  state[kSeed.size() / 8] |= uint64_t{keccak::kMarker} << kSeed.size() % 8 * 8;
  state[keccak::kRateWords - 1] = keccak::kFinalBit;
  keccak::permute(state);

  auto digest = part<4>(state);
  Keys<F> keys{};
  for (uint32_t round = 0; round < kRounds; ++round) {
    for (size_t lane = 0; lane < (is_full(round) ? 2 : 1); ++lane) {
      digest = keccak::hash_words(digest);
      keys[round][lane] =
          F::from_integer(make_array<4>([&](size_t i) { return swap_bytes64(digest[3 - i]); }));
    }
  }
  return keys;
}

// Each product of a hash waits for the one before, so a CPU keeps its multipliers busy with several hashes.
template <class F, size_t Ways>
LUX_INLINE std::array<F, Ways> fifth_powers(const std::array<F, Ways>& x) {
  const auto second = make_array<Ways>([&](size_t i) LUX_INLINE_LAMBDA { return square(x[i]); });
  const auto fourth = make_array<Ways>([&](size_t i) LUX_INLINE_LAMBDA { return square(second[i]); });
  return make_array<Ways>([&](size_t i) LUX_INLINE_LAMBDA { return fourth[i] * x[i]; });
}

// For each i, lane 1 of the permutation of (left[i], right[i]), plus right[i]. The matrix is [[2, 1], [1, 2]]
// at the start and in a full round, and [[2, 1], [1, 3]] in a partial one. All rounds share one loop, which
// then fits a GPU's instruction cache.
template <class F, size_t Ways>
LUX_FORMULA std::array<F, Ways> compress(const std::array<F, Ways>& left, const std::array<F, Ways>& right,
                                         const Keys<F>& keys) {
  std::array<F, Ways> x, y;
  unrolled<Ways>([&](size_t i) LUX_INLINE_LAMBDA {
    const auto sum = left[i] + right[i];
    x[i] = sum + left[i] + keys[0][0];
    y[i] = sum + right[i];
  });
  LUX_NO_UNROLL
  for (uint32_t round = 0; round < kRounds; ++round) {
    x = fifth_powers(x);
    if (is_full(round)) {
      y = fifth_powers(
          make_array<Ways>([&](size_t i) LUX_INLINE_LAMBDA { return F(y[i] + keys[round][1]); }));
    }
    unrolled<Ways>([&](size_t i) LUX_INLINE_LAMBDA {
      const auto sum = x[i] + y[i];
      x[i] = sum + x[i] + keys[round + 1][0];
      y[i] = is_full(round) ? F(sum + y[i]) : F(sum + y[i] + y[i]);
    });
  }
  return make_array<Ways>([&](size_t i) LUX_INLINE_LAMBDA { return F(y[i] + right[i]); });
}

}  // namespace lux::math::poseidon2
