#include "safety/examples/points.hpp"

namespace lux::test {
namespace {

LuxPoints any_points(Call& c, LuxGroup group, size_t count) {
  return points_in(c, group, some_format(c, group), count);
}
LuxPoints any_results(Call& c, LuxGroup group) {
  return points_out(c, group, some_format(c, group), Role::kScratch);
}

void jacobian(Call& c, decltype(&lux_bn254_add) function, LuxGroup g1, LuxGroup g2, bool adds) {
  const LuxGroup group = c.pick({g1, g2});
  const auto points = [&] { return some_points(c, group, LUX_POINTS_JACOBIAN, c.n); };
  const size_t size = lux_point_bytes(group, LUX_POINTS_JACOBIAN);
  c(function, c.gpu(), c.read(points()), c.read(adds ? points() : c.random(c.n * LUX_SCALAR_BYTES)),
    c.write(c.n * size, Role::kScratch), c.length(c.n, size), group == g2);
}

void multiples(Call& c, decltype(&lux_points_mul) function, size_t bases) {
  const LuxGroup group = some_group(c);
  c(function, c.gpu(), c.choice(group), any_points(c, group, bases), scalars_in(c, c.n), c.count(),
    any_results(c, group), c.stream());
}

LUX_EXAMPLE_LIKE(jacobian, lux_bls12_381_add, 4096, LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2, true)
LUX_EXAMPLE_LIKE(jacobian, lux_bls12_381_mul, 128, LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2, false)
LUX_EXAMPLE_LIKE(jacobian, lux_bn254_add, 4096, LUX_GROUP_BN254_G1, LUX_GROUP_BN254_G2, true)
LUX_EXAMPLE_LIKE(jacobian, lux_bn254_mul, 128, LUX_GROUP_BN254_G1, LUX_GROUP_BN254_G2, false)
LUX_EXAMPLE_LIKE(multiples, lux_points_mul, 128, c.n)
LUX_EXAMPLE_LIKE(multiples, lux_points_mul_fixed, 1024, 1)

LUX_EXAMPLE(lux_point_bytes, 0) { c(lux_point_bytes, c.choice(some_group(c)), c.choice(LUX_POINTS_AFFINE)); }
LUX_EXAMPLE(lux_points_convert, 1024) {
  const LuxGroup group = some_group(c);
  c(lux_points_convert, c.gpu(), c.choice(group), any_points(c, group, c.n), c.count(),
    c.flags(c.random(1)[0] % 2 * LUX_POINTS_ANY_SUBGROUP), any_results(c, group), c.verdicts(), c.stream());
}
LUX_EXAMPLE(lux_points_check, 1024) {
  const LuxGroup group = some_group(c);
  c(lux_points_check, c.gpu(), c.choice(group), any_points(c, group, c.n), c.count(), c.verdicts(),
    c.stream());
}
LUX_EXAMPLE(lux_points_add, 1024) {
  const LuxGroup group = some_group(c);
  c(lux_points_add, c.gpu(), c.choice(group), any_points(c, group, c.n), any_points(c, group, c.n), c.count(),
    any_results(c, group), c.stream());
}

}  // namespace
}  // namespace lux::test
