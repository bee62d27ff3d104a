#pragma once

#include <lux/gpu/zk/types.h>

#include <array>
#include <string>

namespace lux::cli {

// As in the names of benchmarks and checks: "bn254_g1".
inline std::string group_name(LuxGroup group) {
  return std::array{"bls12_381_g1", "bn254_g1", "secp256k1", "ed25519", "bls12_381_g2", "bn254_g2"}.at(group);
}

}  // namespace lux::cli
