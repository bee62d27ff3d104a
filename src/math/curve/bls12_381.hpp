// BLS12-381: y^2 = x^3 + 4, and its twist y^2 = x^3 + 4 (1 + u).
#pragma once

#include "math/field/quadratic.hpp"

namespace lux::math {

struct Bls12381 {
  struct Base {
    static constexpr Constant kModulus = Constant::hex(
        "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
        "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab");
  };
  struct Scalar {
    static constexpr Constant kModulus =
        Constant::hex("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001");
  };

  // -z, for the family's parameter z. The order is z^4 - z^2 + 1.
  static constexpr Constant kMinusSeed = Constant::hex("d201000000010000");
};

struct Bls12381G1 : Bls12381 {
  static constexpr size_t kDegree = 1;
  static constexpr bool kPrimeOrder = false;
  static constexpr Constant kB = 4;
  static constexpr Constant kGeneratorX = Constant::hex(
      "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
      "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb");
  static constexpr Constant kGeneratorY = Constant::hex(
      "8b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af6"
      "00db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1");

  // A cube root of 1. In the subgroup, (beta x, y) is -z^2 (x, y).
  static constexpr Constant kBeta = Constant::hex(
      "5f19672fdf76ce51ba69c6076a0f77ea"
      "ddb3a93be6f89688de17d813620a00022e01fffffffefffe");
};

struct Bls12381G2 : Bls12381 {
  static constexpr size_t kDegree = 2;
  static constexpr bool kPrimeOrder = false;
  static constexpr ConstantPair kB{4, 4};
  static constexpr ConstantPair kGeneratorX{
      Constant::hex("24aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02"
                    "b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8"),
      Constant::hex("13e02b6052719f607dacd3a088274f65596bd0d09920b61a"
                    "b5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e")};
  static constexpr ConstantPair kGeneratorY{
      Constant::hex("ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a7"
                    "6d429a695160d12c923ac9cc3baca289e193548608b82801"),
      Constant::hex("606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af"
                    "267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be")};

  // The factors of psi(): (1 + u)^((1 - p) / 3) and (1 + u)^((1 - p) / 2).
  static constexpr ConstantPair kPsiX{0, Base::kModulus - Bls12381G1::kBeta};
  static constexpr ConstantPair kPsiY{Constant::hex("135203e60180a68ee2e9c448d77a2cd91c3dedd930b1cf60"
                                                    "ef396489f61eb45e304466cf3e67fa0af1ee7b04121bdea2"),
                                      Constant::hex("6af0e0437ff400b6831e36d6bd17ffe48395dabc2d3435e"
                                                    "77f76e17009241c5ee67992f72ec05f4c81084fbede3cc09")};
};

}  // namespace lux::math
