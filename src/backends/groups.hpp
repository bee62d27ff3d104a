// The curve behind each LuxGroup.
#pragma once

#include <lux/gpu/zk/types.h>

#include "common/error.hpp"
#include "math/curve/bls12_381.hpp"
#include "math/curve/bn254.hpp"
#include "math/curve/ed25519.hpp"
#include "math/curve/secp256k1.hpp"

namespace lux {

// body(Curve{}).
template <class Body>
decltype(auto) with_curve(LuxGroup group, const Body& body) {
  switch (group) {
    case LUX_GROUP_BLS12_381_G1: return body(math::Bls12381G1{});
    case LUX_GROUP_BN254_G1: return body(math::Bn254G1{});
    case LUX_GROUP_SECP256K1: return body(math::Secp256k1{});
    case LUX_GROUP_ED25519: return body(math::Ed25519{});
    case LUX_GROUP_BLS12_381_G2: return body(math::Bls12381G2{});
    case LUX_GROUP_BN254_G2: return body(math::Bn254G2{});
  }
  fail(LUX_ERROR_INVALID_ARGUMENT, "group ", group, " is not a LuxGroup");
}

}  // namespace lux
