// The curves through which RFC 9380 maps to BLS12-381, from its section 8.8. Their orders are odd.
//
// kZ is the map's non-square, and kRootFactor a root of minus its norm to Fp. The isogeny is Velu's, for the
// kernel whose points have the x in kKernel, followed by (x, y) -> (x / kScale^2, y / kScale^3).
#pragma once

#include "math/curve/bls12_381.hpp"

namespace lux::math {

template <class Curve>
struct Isogenous;

template <>
struct Isogenous<Bls12381G1> {
  static constexpr size_t kDegree = 1;
  static constexpr Constant kA = Constant::hex(
      "144698a3b8e9433d693a02c96d4982b0ea985383ee66a8"
      "d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d");
  static constexpr Constant kB = Constant::hex(
      "12e2908d11688030018b12e8753eee3b2016c1f0f24f4070"
      "a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0");
  static constexpr Constant kZ = 11;
  static constexpr Constant kRootFactor = Constant::hex(
      "4610e003bd3ac94dfa9246c390d7a78942602029175a4ca"
      "366d601f33f3946e3ed39794735c38315d874bc1d70637c3");

  static constexpr std::array kKernel{Constant::hex("10ef325dd1e98bdf0d97a4c6b7f968ed7f31f2fbff088ac"
                                                    "b39d5319cfc261ea18773405f325612742f0c5d90634bcf4"),
                                      Constant::hex("d7f2d0d03ae035321eed4c1479d13251abf0e9a96479623"
                                                    "eb5380b575e319851fb5e5a8b43b9c1a46880f54bf2b2f7c"),
                                      Constant::hex("105249b4cac630ce5aa18e6c1189a18c82019b4e12e491fb"
                                                    "ac012c259ca3a67f638560b8bb416af02a4724385ed0fc8e"),
                                      Constant::hex("140d41735b10ce710727cd9356905701a2b866b803baa468"
                                                    "948b7f423ddcc560c9a8f1cd5f8ed4297c37464fb8bfe4a7"),
                                      Constant::hex("1665a9c648e78314490a94f654d9b1039ab85847223bfaed"
                                                    "9aa54f0f07736d122d1ceca1ac0e9123e753fde16e97c3d7")};
  static constexpr Constant kScale = 11;
};

template <>
struct Isogenous<Bls12381G2> {
  static constexpr size_t kDegree = 2;
  static constexpr Constant kPrime = Bls12381::Base::kModulus;
  static constexpr ConstantPair kA{0, 240}, kB{1012, 1012}, kZ{kPrime - 2, kPrime - 1};
  static constexpr Constant kRootFactor = Constant::hex(
      "19cfaba0c258165d092f6bca9a081871e62a126c499340d"
      "c71c0e9527f923f3b299592a7a9503066cc5362484d96dd7");

  static constexpr std::array<ConstantPair, 1> kKernel{{{kPrime - 6, 6}}};
  static constexpr Constant kScale = kPrime - 3;
};

}  // namespace lux::math
