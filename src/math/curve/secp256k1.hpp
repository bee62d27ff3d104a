// secp256k1 (SEC 2, section 2.4.1): y^2 = x^3 + 7, of prime order.
#pragma once

#include "math/field/constant.hpp"

namespace lux::math {

struct Secp256k1 {
  struct Base {
    static constexpr Constant kModulus = Constant::power_of_two(256) - Constant::power_of_two(32) - 977;
  };
  struct Scalar {
    static constexpr Constant kModulus =
        Constant::hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141");
  };

  static constexpr size_t kDegree = 1;
  static constexpr bool kPrimeOrder = true;
  static constexpr Constant kB = 7;
  static constexpr Constant kGeneratorX =
      Constant::hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798");
  static constexpr Constant kGeneratorY =
      Constant::hex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8");

  // A cube root of 1. (beta x, y) is lambda (x, y), for a cube root lambda of 1 mod the order.
  static constexpr Constant kBeta =
      Constant::hex("7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee");
  // A short basis (a1, b1), (a2, b2) of the pairs with a + b lambda = 0. a1 b2 - a2 b1 is the order.
  static constexpr Constant kA1 = Constant::hex("3086d221a7d46bcde86c90e49284eb15");
  static constexpr Constant kB1 = -Constant::hex("e4437ed6010e88286f547fa90abfe4c3");
  static constexpr Constant kA2 = Constant::hex("114ca50f7a8e2f3f657c1108d9d44cfd8");
  static constexpr Constant kB2 = kA1;
};

}  // namespace lux::math
