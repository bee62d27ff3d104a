// What a pairing needs beyond its groups' constants.
//
// Fp12 = Fp2[w] / (w^6 - xi), where xi = kXi + u. The twist's b is that of G1 times xi in the BLS12 family,
// and over xi in the BN family. kGamma is xi^((p - 1) / 6), which is w^p / w.
#pragma once

#include "math/curve/bls12_381.hpp"
#include "math/curve/bn254.hpp"

namespace lux::math {

struct Bls12381Pairing : Bls12381 {
  using G1 = Bls12381G1;
  using G2 = Bls12381G2;
  static constexpr unsigned kXi = 1;
  static constexpr ConstantPair kGamma{Constant::hex("1904d3bf02bb0667c231beb4202c0d1f0fd603fd3cbd5f4f"
                                                     "7b2443d784bab9c4f67ea53d63e7813d8d0775ed92235fb8"),
                                       Constant::hex("fc3e2b36c4e03288e9e902231f9fb854a14787b6c7b36f"
                                                     "ec0c8ec971f63c5f282d5ac14d6c7ec22cf78a126ddc4af3")};
};

struct Bn254Pairing : Bn254 {
  using G1 = Bn254G1;
  using G2 = Bn254G2;
  static constexpr unsigned kXi = 9;
  static constexpr ConstantPair kGamma{
      Constant::hex("1284b71c2865a7dfe8b99fdd76e68b605c521e08292f2176d60b35dadcc9e470"),
      Constant::hex("246996f3b4fae7e6a6327cfe12150b8e747992778eeec7e5ca5cf05f80f362ac")};
};

}  // namespace lux::math
