// How a task's pairs are dealt to teams of six threads, five teams to a warp.
#pragma once

#include <algorithm>

#include "backends/cuda/runtime/device.hpp"
#include "backends/pairing_layout.hpp"

namespace lux::cuda {

inline constexpr uint32_t kTeamsInWarp = 5, kMostPairsInTeam = 6;
// The registers allow this many warps on a multiprocessor.
inline constexpr uint32_t kResidentWarps = 8;
// A round of folding joins this many partial products.
inline constexpr uint32_t kFoldWidth = 4;

// A team takes consecutive pairs, of any products. Whole waves of teams are full, and the last wave shares
// the rest evenly, so that it ends sooner.
struct TeamLayout {
  uint32_t pairs, full_teams, rest_each;

  TeamLayout(const Device& device, size_t pair_count) : pairs(pair_count) {
    const uint32_t wave = device.properties().multiProcessorCount * kResidentWarps * kTeamsInWarp;
    full_teams = pairs / (wave * kMostPairsInTeam) * wave;
    rest_each = std::max((pairs - full_pairs() + wave - 1) / wave, 1U);
  }

  LUX_INLINE uint32_t full_pairs() const { return full_teams * kMostPairsInTeam; }
  LUX_INLINE uint32_t teams() const { return pairs == 0 ? 0 : team_of(pairs - 1) + 1; }
  LUX_INLINE uint32_t size_of(uint32_t team) const {
    return team < full_teams ? kMostPairsInTeam : rest_each;
  }
  LUX_INLINE uint32_t first_pair(uint32_t team) const {
    return team < full_teams ? team * kMostPairsInTeam : full_pairs() + (team - full_teams) * rest_each;
  }
  LUX_INLINE uint32_t team_of(uint32_t pair) const {
    return pair < full_pairs() ? pair / kMostPairsInTeam : full_teams + (pair - full_pairs()) / rest_each;
  }
};

// A task in device memory. Team t leaves its share of product q in partial t + q, so a product's lie
// together.
struct PairingWork {
  TeamLayout layout;
  uint32_t count;
  const uint32_t* offsets;
  const uint8_t *g1, *g2, *factor;
  uint8_t *partials, *values, *verdicts;

  LUX_INLINE uint32_t first_partial(uint32_t product) const {
    return layout.team_of(offsets[product]) + product;
  }
  LUX_INLINE uint32_t partials_of(uint32_t product) const {
    const uint32_t begin = offsets[product], end = offsets[product + 1];
    return begin == end ? 0 : layout.team_of(end - 1) - layout.team_of(begin) + 1;
  }
};

// Instantiated in the file of each curve. No product has more than `most_partials`.
template <class Pairing>
void launch_products(const PairingWork& work, uint32_t most_partials, cudaStream_t stream);

}  // namespace lux::cuda
