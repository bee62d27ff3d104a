// Six threads of a group as the places of an Fp12 element, each with one coefficient in its registers.
#pragma once

#include "backends/unaligned.hpp"
#include "backends/webgpu/runtime/exchange.hpp"
#include "math/field/montgomery.hpp"
#include "math/pairing/sextic.hpp"

namespace lux::webgpu::pairing {

// A group nearly fills one warp. All its threads take every step, since they meet at barriers.
inline constexpr uint32_t kTeamsInGroup = 5, kTeamThreads = kTeamsInGroup * math::kPlaces;

template <class Pairing>
using Fp = math::MontgomeryField<typename Pairing::Base, uint32_t>;
template <class Pairing>
using Coefficient = math::Quadratic<Fp<Pairing>>;
// As the C API keeps it.
template <class Pairing>
using Element = std::array<Coefficient<Pairing>, math::kPlaces>;

template <class Pairing>
struct TeamThread {
  using Limb = uint32_t;

  static LUX_INLINE uint32_t place() { return wgsl_thread() % math::kPlaces; }
  static LUX_INLINE uint32_t team_in_group() { return wgsl_thread() / math::kPlaces; }

  static LUX_INLINE Limb mask(uint32_t places) { return 0 - (places >> place() & 1); }
  static LUX_INLINE Limb lanes(uint32_t sources) {
    return wgsl_thread() - place() + (sources >> 3 * place() & 7);
  }
  template <class T>
  static LUX_INLINE T fetch_whole(const T& value, Limb lane) {
    return exchanged<kTeamThreads, sizeof(Coefficient<Pairing>)>(value, lane);
  }

  // This thread's coefficient.
  static LUX_INLINE Coefficient<Pairing> load(const Element<Pairing>& from) {
    return load_aligned<Coefficient<Pairing>>(&from[math::stored_position(place())]);
  }
  static LUX_INLINE void store(Element<Pairing>& to, const Coefficient<Pairing>& value) {
    store_aligned(&to[math::stored_position(place())], value);
  }
};

template <class Pairing>
using Team = math::SideBySide<TeamThread<Pairing>>;
template <class Pairing>
using Field = math::Sextic<Pairing, Fp<Pairing>, Team<Pairing>>;

// A run of an array for each of `count` teams.
struct TeamRuns {
  const uint32_t* offsets;
  uint32_t count, longest;

  struct Run {
    uint32_t first, length;
  };
  // Empty for a spare team.
  LUX_INLINE Run operator[](uint32_t team) const {
    const uint32_t first = offsets[std::min(team, count)];
    return {first, offsets[std::min(team + 1, count)] - first};
  }
};

}  // namespace lux::webgpu::pairing
