#include "fixture.hpp"

#include <lux/gpu/zk/curve.h>

#include <map>

namespace lux::test {
namespace {

Bytes unwritten_point(LuxCurve curve) {
  return Bytes(lux_point_bytes(static_cast<LuxGroup>(curve), LUX_POINTS_JACOBIAN), 0xA5);
}

}  // namespace

LUX_ON_EVERY_TARGET(Kzg);

const KnownSetup& KnownSetup::of(LuxCurve curve) {
  static std::map<LuxCurve, KnownSetup> setups;
  if (setups.contains(curve)) return setups.at(curve);
  const PairingBatch groups(curve);
  Random random(curve);
  KnownSetup setup{groups.group1, groups.group2, Number::random(random) % groups.group1.order, {}, {}};
  Number power = 1;
  for (size_t i = 0; i < kPowers; ++i, power = power * setup.tau % setup.group1.order)
    append(setup.srs, setup.group1.bytes(setup.group1.times_generator(power), LUX_POINTS_AFFINE));
  setup.srs_g2 = setup.group2.bytes(setup.group2.times_generator(setup.tau), LUX_POINTS_AFFINE);
  return setups.emplace(curve, setup).first->second;
}

Number KnownSetup::evaluate(const std::vector<Number>& coefficients, const Number& x) const {
  Number value;
  for (size_t i = coefficients.size(); i-- > 0;) value = (value * x + coefficients[i]) % group1.order;
  return value;
}

Bytes KnownSetup::multiple(const Number& log) const {
  return group1.bytes(group1.times_generator(log), LUX_POINTS_JACOBIAN);
}

Opening KnownSetup::opening(const std::vector<Number>& coefficients, const Number& z) const {
  const Number &r = group1.order, at_tau = evaluate(coefficients, tau), y = evaluate(coefficients, z);
  return {multiple(at_tau), multiple((at_tau - y) * ((tau - z) % r).inverse(r)), scalar_bytes(z % r),
          scalar_bytes(y), srs_g2};
}

Bytes scalars_bytes(const std::vector<Number>& scalars) {
  Bytes all;
  for (const Number& scalar : scalars) append(all, scalar_bytes(scalar));
  return all;
}

Bytes Kzg::commit(LuxCurve curve, const Bytes& coefficients, const Bytes& srs) {
  Bytes out = unwritten_point(curve);
  EXPECT_EQ(lux_kzg_commit(gpu, coefficients.data(), srs.data(), out.data(),
                           coefficients.size() / LUX_SCALAR_BYTES, curve),
            LUX_OK)
      << message();
  return out;
}

Bytes Kzg::open(LuxCurve curve, const Bytes& coefficients, const Bytes& srs, const Bytes& point) {
  Bytes out = unwritten_point(curve);
  EXPECT_EQ(lux_kzg_open(gpu, coefficients.data(), srs.data(), point.data(), out.data(),
                         coefficients.size() / LUX_SCALAR_BYTES, curve),
            LUX_OK)
      << message();
  return out;
}

bool Kzg::verify(LuxCurve curve, const Opening& opening) {
  bool verdict = true;
  EXPECT_EQ(lux_kzg_verify(gpu, opening.commitment.data(), opening.proof.data(), opening.point.data(),
                           opening.value.data(), opening.srs_g2.data(), &verdict, curve),
            LUX_OK)
      << message();
  return verdict;
}

}  // namespace lux::test
