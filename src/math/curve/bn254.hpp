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
};

struct Bn254G1 : Bn254 {
  static constexpr size_t kDegree = 1;
  static constexpr bool kPrimeOrder = true;
  static constexpr Constant kB = 3;
  static constexpr Constant kGeneratorX = 1;
  static constexpr Constant kGeneratorY = 2;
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
};

}  // namespace lux::math
