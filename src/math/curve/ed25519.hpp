// Ed25519 (RFC 8032): -x^2 + y^2 = 1 + d x^2 y^2, of order 8 times a prime.
//
// Sums are taken on the isomorphic curve y^2 = x^3 + a x + b, so that it shares the other curves' formulas.
// The map passes through the Montgomery curve v^2 = u^3 + A u^2 + u, with A = 486662 (RFC 7748, section 4.1).
#pragma once

#include "math/field/constant.hpp"

namespace lux::math {

struct Ed25519 {
  struct Base {
    static constexpr Constant kModulus = Constant::power_of_two(255) - 19;
  };
  struct Scalar {
    static constexpr Constant kModulus =
        Constant::power_of_two(252) + Constant::hex("14def9dea2f79cd65812631a5cf5d3ed");
  };

  static constexpr size_t kDegree = 1;
  static constexpr bool kPrimeOrder = false;

  // -121665 / 121666
  static constexpr Constant kD =
      Constant::hex("52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3");
  // 2^((p - 1) / 4)
  static constexpr Constant kRootOfMinusOne =
      Constant::hex("2b8324804fc1df0b2b4d00993dfbd7a72f431806ad2fe478c4ee1b274a0ea0b0");
  // A root of -(A + 2): v = kScale u / x.
  static constexpr Constant kScale =
      Constant::hex("f26edf460a006bbd27b08dc03fc4f7ec5a1d3d14b7d1a82cc6e04aaff457e06");
  // A / 3: the short form's x is u + kShift.
  static constexpr Constant kShift =
      Constant::hex("2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaad2451");
  // 1 - A^2 / 3
  static constexpr Constant kA =
      Constant::hex("2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa984914a144");
  // (2 A^3 - 9 A) / 27
  static constexpr Constant kB =
      Constant::hex("7b425ed097b425ed097b425ed097b425ed097b425ed097b4260b5e9c7710c864");
};

}  // namespace lux::math
