// Against big integers, with a known tau.
#include <algorithm>
#include <map>
#include <set>

#include "fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

std::vector<Number> random_scalars(Random& random, size_t count) {
  std::vector<Number> scalars(count);
  std::ranges::generate(scalars, [&] { return Number::random(random); });
  return scalars;
}

TEST_P(Kzg, CommitsOpensAndVerifies) {
  Random random(1);
  for (const LuxCurve curve : kPairingCurves) {
    const KnownSetup& setup = KnownSetup::of(curve);
    const Number& r = setup.group1.order;
    const Number top = Number::power_of_two(256) - 1;
    std::vector<std::pair<std::vector<Number>, Number>> cases{
        {{0, 0, 0}, 5}, {{7, 0, 0}, 5}, {{r - 5, 1}, 5}, {{top, r, r + 1, r - 1}, top}};
    for (const size_t degree : {0, 1, 2, 3, 9, 33, 70})
      cases.emplace_back(random_scalars(random, degree), Number::random(random));
    for (const Number& z : {Number(0), Number(1), r - 1, r}) cases.emplace_back(random_scalars(random, 5), z);

    for (const auto& [polynomial, z] : cases) {
      SCOPED_TRACE(testing::Message() << setup.group1.name << ", " << polynomial.size() << " at " << z);
      const Opening expected = setup.opening(polynomial, z);
      const Bytes coefficients = scalars_bytes(polynomial);
      EXPECT_EQ(commit(curve, coefficients, setup.srs), expected.commitment);
      // The point after the last that it may read is a bad one.
      Bytes srs =
          tiled(setup.srs, setup.srs.size() / setup.kPowers * (std::max<size_t>(polynomial.size(), 1) - 1));
      append(srs, off_the_curve(setup.group1, LUX_POINTS_AFFINE));
      EXPECT_EQ(open(curve, coefficients, srs, scalar_bytes(z)), expected.proof);
      EXPECT_TRUE(verify(curve, expected));
    }
  }
}

// The polynomial is (X - z) q(X) + 1 for a sparse q, and only q's terms have finite points.
TEST_P(Kzg, OpensALongPolynomial) {
  constexpr size_t kPiece = size_t{1} << 22;
  const size_t terms =
      backend() != LUX_BACKEND_CPU || long_tests() ? sized(2 * kPiece + 1000, 50'001) : 50'001;
  const KnownSetup& setup = KnownSetup::of(LUX_CURVE_BN254);
  const Number& r = setup.group1.order;
  const size_t point_bytes = setup.srs.size() / setup.kPowers;
  Random random(2);
  const Number z = Number::random(random);
  std::set<size_t> places{0, 1, 999, 1000, 1001, terms / 2, terms - 1};
  if (terms > kPiece) places.insert({terms - kPiece - 1, terms - kPiece});
  std::map<size_t, Number> polynomial{{0, 1}};
  std::vector<Number> quotient;
  Bytes srs(terms * point_bytes), coefficients((terms + 1) * LUX_SCALAR_BYTES);
  for (const size_t i : places) {
    std::copy_n(&setup.srs[quotient.size() * point_bytes], point_bytes, &srs[i * point_bytes]);
    const Number& q = quotient.emplace_back(Number::random(random));
    polynomial[i] = polynomial[i] - z * q;
    polynomial[i + 1] = q;
  }
  for (const auto& [i, value] : polynomial)
    std::ranges::copy(scalar_bytes(value % r), &coefficients[i * LUX_SCALAR_BYTES]);
  EXPECT_EQ(open(LUX_CURVE_BN254, coefficients, srs, scalar_bytes(z)),
            setup.multiple(setup.evaluate(quotient, setup.tau)));

  for (const size_t i : {size_t{1007}, terms - 2})
    std::ranges::copy(off_the_curve(setup.group1, LUX_POINTS_AFFINE), &srs[i * point_bytes]);
  Bytes proof(96);
  EXPECT_TRUE(refused(lux_kzg_open(gpu, coefficients.data(), srs.data(), scalar_bytes(z).data(), proof.data(),
                                   terms + 1, LUX_CURVE_BN254),
                      "lux_kzg_open", "srs[1007] is not a point"));
}

TEST_P(Kzg, SumsPointsOutsideTheSubgroupPlainly) {
  const Group& group = Group::of(LUX_GROUP_BLS12_381_G1);
  const Point third{{0}, {2}};  // of order 3, and r is 1 mod 3
  const Bytes srs = group.bytes(third, LUX_POINTS_AFFINE), expected = group.bytes(third, LUX_POINTS_JACOBIAN);
  EXPECT_EQ(commit(LUX_CURVE_BLS12_381, scalar_bytes(group.order + 1), srs), expected);
  EXPECT_EQ(open(LUX_CURVE_BLS12_381, scalars_bytes({5, group.order + 1}), srs, scalar_bytes(9)), expected);
}

TEST_P(Kzg, EveryAlteredOpeningIsFalse) {
  Random random(3);
  for (const LuxCurve curve : kPairingCurves) {
    const KnownSetup& setup = KnownSetup::of(curve);
    const Group& group = setup.group1;
    const std::vector<Number> polynomial = random_scalars(random, 4);
    const Number z = 77, y = setup.evaluate(polynomial, z), at_tau = setup.evaluate(polynomial, setup.tau);
    const Opening good = setup.opening(polynomial, z);
    const auto with = [&](Bytes Opening::* part, const Bytes& other) {
      Opening altered = good;
      altered.*part = other;
      return verify(curve, altered);
    };
    const Point commitment = group.times_generator(at_tau),
                proof = group.times_generator((at_tau - y) * (setup.tau - z).inverse(group.order));
    for (const auto& [part, point] :
         {std::pair{&Opening::commitment, commitment}, {&Opening::proof, proof}}) {
      EXPECT_TRUE(with(part, disguised(group, point, LUX_POINTS_JACOBIAN, random)));
      EXPECT_FALSE(with(part, group.bytes(group.negate(point), LUX_POINTS_JACOBIAN)));
      EXPECT_FALSE(with(part, setup.multiple(0)));
      EXPECT_FALSE(with(part, off_the_curve(group, LUX_POINTS_JACOBIAN)));
      EXPECT_FALSE(with(part, Bytes(good.proof.size(), 0xFF)));
      // The pairing itself does not see a part of order 3.
      if (curve == LUX_CURVE_BLS12_381) {
        EXPECT_FALSE(with(part, group.bytes(group.add(point, {{0}, {2}}), LUX_POINTS_JACOBIAN)));
      }
    }
    for (const Number& step : {Number(1), group.order}) {
      EXPECT_FALSE(with(&Opening::point, scalar_bytes(z + step)));
      EXPECT_FALSE(with(&Opening::value, scalar_bytes(y + step)));
    }
    EXPECT_FALSE(with(&Opening::srs_g2, setup.group2.bytes(setup.group2.generator, LUX_POINTS_AFFINE)));

    // With a bad point in place of infinity, and r in place of 0.
    for (Bytes Opening::* part : {&Opening::commitment, &Opening::proof, &Opening::point, &Opening::value}) {
      Opening zero = setup.opening({0}, 0);
      const bool is_scalar = (zero.*part).size() == LUX_SCALAR_BYTES;
      zero.*part = is_scalar ? scalar_bytes(group.order) : off_the_curve(group, LUX_POINTS_JACOBIAN);
      EXPECT_FALSE(verify(curve, zero));
    }
  }
}

TEST_P(Kzg, FitsASmallStack) {
  for (const LuxCurve curve : kPairingCurves) {
    const KnownSetup& setup = KnownSetup::of(curve);
    const Opening expected = setup.opening({3, 4, 5}, 6);
    run_on_small_stack([&] {
      EXPECT_EQ(open(curve, scalars_bytes({3, 4, 5}), setup.srs, expected.point), expected.proof);
      EXPECT_TRUE(verify(curve, expected));
    });
  }
}

}  // namespace
}  // namespace lux::test
