// BN254 (EIP-196 and EIP-197): y^2 = x^3 + 3, and its twist y^2 = x^3 + 3 / (9 + u).
#pragma once

#include "math/field/quadratic.hpp"

namespace lux::math {

struct Bn254 {
  struct Base {
    static constexpr Constant kModulus =
        Constant::hex("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
  };
  struct Scalar {
    static constexpr Constant kModulus =
        Constant::hex("30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001");
  };

  // The family's parameter z. The order is 36 z^4 + 36 z^3 + 18 z^2 + 6 z + 1.
  static constexpr Constant kSeed = Constant::hex("44e992b44a6909f1");
};

struct Bn254G1 : Bn254 {
  static constexpr size_t kDegree = 1;
  static constexpr bool kPrimeOrder = true;
  static constexpr Constant kB = 3;
  static constexpr Constant kGeneratorX = 1;
  static constexpr Constant kGeneratorY = 2;

  // The endomorphism and its lattice, as in secp256k1.hpp.
  static constexpr Constant kBeta = Constant::hex("59e26bcea0d48bacd4f263f1acdb5c4f5763473177fffffe");
  static constexpr Constant kA1 = kSeed + kSeed + 1;
  static constexpr Constant kB1 = -Constant::hex("6f4d8248eeb859fc8211bbeb7d4f1128");
  static constexpr Constant kA2 = kA1 - kB1;
  static constexpr Constant kB2 = kA1;
};

struct Bn254G2 : Bn254 {
  static constexpr size_t kDegree = 2;
  static constexpr bool kPrimeOrder = false;
  static constexpr ConstantPair kB{
      Constant::hex("2b149d40ceb8aaae81be18991be06ac3b5b4c5e559dbefa33267e6dc24a138e5"),
      Constant::hex("9713b03af0fed4cd2cafadeed8fdf4a74fa084e52d1852e4a2bd0685c315d2")};
  static constexpr ConstantPair kGeneratorX{
      Constant::hex("1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"),
      Constant::hex("198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2")};
  static constexpr ConstantPair kGeneratorY{
      Constant::hex("12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa"),
      Constant::hex("90689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b")};

  // The factors of psi(): (9 + u)^((p - 1) / 3) and (9 + u)^((p - 1) / 2).
  static constexpr ConstantPair kPsiX{
      Constant::hex("2fb347984f7911f74c0bec3cf559b143b78cc310c2c3330c99e39557176f553d"),
      Constant::hex("16c9e55061ebae204ba4cc8bd75a079432ae2a1d0b7c9dce1665d51c640fcba2")};
  static constexpr ConstantPair kPsiY{
      Constant::hex("63cf305489af5dcdc5ec698b6e2f9b9dbaae0eda9c95998dc54014671a0135a"),
      Constant::hex("7c03cbcac41049a0704b5a7ec796f2b21807dc98fa25bd282d37f632623b0e3")};
};

}  // namespace lux::math
