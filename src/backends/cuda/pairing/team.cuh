// Six threads of a warp as the places of an Fp12 element, each with one coefficient in its registers.
#pragma once

#include "backends/cuda/pairing/layout.hpp"
#include "math/pairing/sextic.hpp"

namespace lux::cuda {

inline constexpr unsigned kWarpSize = 32, kWholeWarp = ~0U;

// A block is one warp. All its threads take every step, since they exchange limbs; the last two repeat the
// work of the last team's first two, and write nothing.
struct TeamThread {
  using Limb = uint32_t;

  static __device__ bool is_spare() { return threadIdx.x >= kTeamsInWarp * math::kPlaces; }
  static __device__ uint32_t place() { return threadIdx.x % math::kPlaces; }
  static __device__ uint32_t team_in_warp() { return min(threadIdx.x / math::kPlaces, kTeamsInWarp - 1); }
  static __device__ uint32_t team() { return blockIdx.x * kTeamsInWarp + team_in_warp(); }
  static __device__ uint32_t first_lane() { return team_in_warp() * math::kPlaces; }
  // The places where `condition` holds.
  static __device__ uint32_t vote(bool condition) {
    return __ballot_sync(kWholeWarp, condition) >> first_lane() & 077;
  }

  static __device__ Limb mask(uint32_t places) { return 0 - (places >> place() & 1); }
  static __device__ Limb lanes(uint32_t sources) { return first_lane() + (sources >> 3 * place() & 7); }
  static __device__ Limb fetch(Limb limb, Limb lane) { return __shfl_sync(kWholeWarp, limb, lane); }
};

using WarpTeam = math::SideBySide<TeamThread>;

// This thread's coefficient of element `index` in an array of the C API's elements.
template <class F, class Byte>
__device__ Byte* coefficient_at(Byte* elements, size_t index) {
  return elements + (index * math::kPlaces + math::stored_position(TeamThread::place())) * sizeof(F);
}

}  // namespace lux::cuda
