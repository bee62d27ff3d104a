#include <algorithm>

#include "fixture.hpp"

namespace lux::test {
namespace {

TEST_P(Kzg, EmptyPolynomialsAcceptNull) {
  ASSERT_OK(lux_kzg_commit(gpu, nullptr, nullptr, nullptr, 0, LUX_CURVE_BN254));
  ASSERT_OK(lux_kzg_open(gpu, nullptr, nullptr, nullptr, nullptr, 0, LUX_CURVE_BN254));
  EXPECT_EQ(open(LUX_CURVE_BN254, scalar_bytes(3), {}, scalar_bytes(4)), Bytes(96));
}

TEST_P(Kzg, CommitAndOpenRefuseBadArguments) {
  const KnownSetup& setup = KnownSetup::of(LUX_CURVE_BLS12_381);
  const Bytes coefficients = scalars_bytes({1, 2, 0, 0}), z = scalar_bytes(5), untouched(144, 0xA5);
  Bytes out = untouched, bad_srs = setup.srs;
  std::ranges::copy(off_the_curve(setup.group1, LUX_POINTS_AFFINE), &bad_srs[2 * 104]);
  struct Arguments {
    LuxGPU* gpu;
    const void *coeffs, *srs;
    size_t degree;
    LuxCurve curve;
  };
  const Arguments good{gpu, coefficients.data(), setup.srs.data(), 4, LUX_CURVE_BLS12_381};
  const auto expect_refused = [&](const char* text, auto part, auto value) {
    Arguments a = good;
    a.*part = value;
    EXPECT_TRUE(refused(lux_kzg_commit(a.gpu, a.coeffs, a.srs, out.data(), a.degree, a.curve),
                        "lux_kzg_commit", text));
    EXPECT_TRUE(refused(lux_kzg_open(a.gpu, a.coeffs, a.srs, z.data(), out.data(), a.degree, a.curve),
                        "lux_kzg_open", text));
  };
  expect_refused("gpu", &Arguments::gpu, nullptr);
  expect_refused("coeffs", &Arguments::coeffs, nullptr);
  expect_refused("srs", &Arguments::srs, nullptr);
  expect_refused("srs[2] is not a point of the curve", &Arguments::srs, bad_srs.data());
  expect_refused("degree", &Arguments::degree, SIZE_MAX / 100);
  expect_refused("curve", &Arguments::curve, LUX_CURVE_SECP256K1);
  expect_refused("curve", &Arguments::curve, LUX_CURVE_ED25519);
  EXPECT_TRUE(refused(lux_kzg_commit(gpu, good.coeffs, good.srs, nullptr, 4, good.curve), "lux_kzg_commit",
                      "commitment"));
  EXPECT_TRUE(refused(lux_kzg_open(gpu, good.coeffs, good.srs, z.data(), nullptr, 4, good.curve),
                      "lux_kzg_open", "proof"));
  EXPECT_TRUE(refused(lux_kzg_open(gpu, good.coeffs, good.srs, nullptr, out.data(), 4, good.curve),
                      "lux_kzg_open", "point"));
  EXPECT_EQ(out, untouched);
}

TEST_P(Kzg, VerifyRefusesBadArguments) {
  for (const LuxCurve curve : kPairingCurves) {
    const KnownSetup& setup = KnownSetup::of(curve);
    const Opening good = setup.opening({7}, 3);  // Its proof is infinity, so it holds for any tau.
    const auto expect_refused = [&](const char* name, const Opening& a, LuxCurve on) {
      const auto data = [](const Bytes& bytes) { return bytes.empty() ? nullptr : bytes.data(); };
      bool verdict = true;
      EXPECT_TRUE(refused(lux_kzg_verify(gpu, data(a.commitment), data(a.proof), data(a.point), data(a.value),
                                         data(a.srs_g2), &verdict, on),
                          "lux_kzg_verify", name));
      EXPECT_FALSE(verdict) << name;
    };
    const auto with = [&](Bytes Opening::* part, const Bytes& other) {
      Opening altered = good;
      altered.*part = other;
      return altered;
    };
    expect_refused("curve", good, LUX_CURVE_SECP256K1);
    expect_refused("commitment", with(&Opening::commitment, {}), curve);
    expect_refused("proof", with(&Opening::proof, {}), curve);
    expect_refused("point", with(&Opening::point, {}), curve);
    expect_refused("value", with(&Opening::value, {}), curve);
    const Group& group = setup.group2;
    Random random(1);
    for (const Bytes& tau :
         {Bytes(), Bytes(good.srs_g2.size()), group.bytes(group.identity(), LUX_POINTS_AFFINE),
          off_the_curve(group, LUX_POINTS_AFFINE),
          group.bytes(group.random_point(random), LUX_POINTS_AFFINE)})
      expect_refused("srs_g2", with(&Opening::srs_g2, tau), curve);
    EXPECT_TRUE(refused(lux_kzg_verify(gpu, good.commitment.data(), good.proof.data(), good.point.data(),
                                       good.value.data(), good.srs_g2.data(), nullptr, curve),
                        "lux_kzg_verify", "result"));
  }
}

}  // namespace
}  // namespace lux::test
