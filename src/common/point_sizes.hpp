// Which formats each group has, and their sizes.
#pragma once

#include <lux/gpu/zk/types.h>

namespace lux {

constexpr size_t coordinate_bytes(LuxGroup group) {
  switch (group) {
    case LUX_GROUP_BLS12_381_G1: return 48;
    case LUX_GROUP_BLS12_381_G2: return 96;
    case LUX_GROUP_BN254_G1:
    case LUX_GROUP_SECP256K1:
    case LUX_GROUP_ED25519: return 32;
    case LUX_GROUP_BN254_G2: return 64;
  }
  return 0;
}

// The size of one point; 0 if the group has no such format.
constexpr size_t point_bytes(LuxGroup group, LuxPointFormat format) {
  const size_t coordinate = coordinate_bytes(group);
  if (coordinate == 0 || group == LUX_GROUP_ED25519) return format == LUX_POINTS_AFFINE ? coordinate : 0;
  const bool bls12_381 = group == LUX_GROUP_BLS12_381_G1 || group == LUX_GROUP_BLS12_381_G2;
  const bool bn254 = group == LUX_GROUP_BN254_G1 || group == LUX_GROUP_BN254_G2;
  switch (format) {
    case LUX_POINTS_AFFINE: return 2 * coordinate + 8;
    case LUX_POINTS_XY: return 2 * coordinate;
    case LUX_POINTS_JACOBIAN: return 3 * coordinate;
    case LUX_POINTS_ZCASH_COMPRESSED: return bls12_381 ? coordinate : 0;
    case LUX_POINTS_ZCASH_UNCOMPRESSED: return bls12_381 ? 2 * coordinate : 0;
    case LUX_POINTS_SEC1_COMPRESSED: return group == LUX_GROUP_SECP256K1 ? 1 + coordinate : 0;
    case LUX_POINTS_SEC1_UNCOMPRESSED: return group == LUX_GROUP_SECP256K1 ? 1 + 2 * coordinate : 0;
    case LUX_POINTS_EIP196: return bn254 ? 2 * coordinate : 0;
    case LUX_POINTS_EIP2537: return bls12_381 ? 2 * coordinate / 48 * 64 : 0;
  }
  return 0;
}

// Whether every point of the curve lies in the group.
constexpr bool has_prime_order(LuxGroup group) {
  return group == LUX_GROUP_BN254_G1 || group == LUX_GROUP_SECP256K1;
}

}  // namespace lux
