#include "safety/examples/points.hpp"

namespace lux::test {
namespace {

size_t sum_bytes(LuxGroup group) {
  return lux_point_bytes(group, group == LUX_GROUP_ED25519 ? LUX_POINTS_AFFINE : LUX_POINTS_JACOBIAN);
}

uint64_t budget(Call& c) { return c.random(1)[0] % 2 * (uint64_t{64} << 20); }

LuxBases* new_bases(Call& c, LuxGroup group) {
  LuxBases* bases = nullptr;
  must(lux_bases_create(c.context(), group,
                        {view(some_points(c, group, LUX_POINTS_AFFINE, c.n + 1)), LUX_POINTS_AFFINE, 0},
                        c.n + 1, budget(c), 0, &bases, nullptr));
  return bases;
}

LuxBases* bases(Call& c, LuxGroup group) { return c.object(c.own(new_bases(c, group), lux_bases_destroy)); }

LUX_EXAMPLE(lux_msm, 2048) {
  const LuxGroup group =
      c.pick({LUX_GROUP_BLS12_381_G1, LUX_GROUP_ED25519, LUX_GROUP_BN254_G1, LUX_GROUP_SECP256K1});
  c(lux_msm, c.gpu(), c.read(c.random(c.n * LUX_SCALAR_BYTES)),
    c.read(some_points(c, group, LUX_POINTS_AFFINE, c.n)), c.write(sum_bytes(group)),
    c.length(c.n, LUX_SCALAR_BYTES), c.fixed(LuxCurve(group)));
}
LUX_EXAMPLE(lux_msm_points, 2048) {
  const LuxGroup group = some_group(c);
  c(lux_msm_points, c.gpu(), c.choice(group), scalars_in(c, c.n), points_in(c, group, LUX_POINTS_AFFINE, c.n),
    c.count(), c.out(sum_bytes(group)), c.stream());
}
LUX_EXAMPLE(lux_bases_create, 256) {
  const LuxGroup group = some_group(c);
  c(lux_bases_create, c.gpu(), c.choice(group), points_in(c, group, LUX_POINTS_AFFINE, c.n), c.count(),
    c.number(budget(c)), c.flags(0), c.made(lux_bases_destroy), c.stream());
}
LUX_EXAMPLE(lux_bases_destroy, 0) {
  c(lux_bases_destroy, c.given(new_bases(c, some_group(c)), lux_bases_destroy));
}
LUX_EXAMPLE(lux_bases_memory, 0) { c(lux_bases_memory, bases(c, some_group(c))); }
LUX_EXAMPLE(lux_msm_bases, 256) {
  const LuxGroup group = some_group(c);
  c(lux_msm_bases, c.gpu(), bases(c, group), c.number<size_t>(1), c.count(), scalars_in(c, 2 * c.n),
    c.number<size_t>(2), c.out(2 * sum_bytes(group)), c.stream());
}

}  // namespace
}  // namespace lux::test
