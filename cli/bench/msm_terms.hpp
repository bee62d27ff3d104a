// Sums to time and check an MSM on, for this library and its peer.
#pragma once

#include <lux/gpu/zk/types.h>

#include <array>
#include <cstdint>
#include <vector>

#include "group_name.hpp"

namespace lux::cli {

inline constexpr size_t kPeerMsmCounts[] = {1, 16, 256, 4096, 65'536};

enum class Witness : uint8_t {
  kRandom,  // uniform below the order
  kSkewed,  // two fifths 0, two fifths 1, a tenth bytes, a tenth uniform
  kEqual,
};

// `batch` sums over `count` points of the subgroup, which repeat after 2^16. Their logarithms are known, so
// each answer takes one product by doubling and adding, and no MSM.
struct MsmTerms {
  MsmTerms(LuxGroup group, size_t count, size_t batch, Witness witness);

  std::vector<uint8_t> points;  // LUX_POINTS_AFFINE
  std::vector<std::array<uint64_t, 4>> scalars;
  std::vector<uint8_t> expected;
};

}  // namespace lux::cli
