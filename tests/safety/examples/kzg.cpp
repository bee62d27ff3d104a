#include "safety/examples/points.hpp"

namespace lux::test {
namespace {

LuxGroup g1(Call& c) { return c.pick({LUX_GROUP_BLS12_381_G1, LUX_GROUP_BN254_G1}); }
LuxCurve curve(Call& c) { return c.fixed(LuxCurve(g1(c))); }
Pointer scalars(Call& c, size_t count) { return c.read(c.random(count * LUX_SCALAR_BYTES)); }
Pointer powers(Call& c) { return c.read(some_points(c, g1(c), LUX_POINTS_AFFINE, c.n)); }
Pointer result(Call& c) { return c.write(lux_point_bytes(g1(c), LUX_POINTS_JACOBIAN)); }

LUX_EXAMPLE(lux_kzg_commit, 2048) {
  c(lux_kzg_commit, c.gpu(), scalars(c, c.n), powers(c), result(c), c.length(c.n, LUX_SCALAR_BYTES),
    curve(c));
}
LUX_EXAMPLE(lux_kzg_open, 2048) {
  c(lux_kzg_open, c.gpu(), scalars(c, c.n + 1), powers(c), scalars(c, 1), result(c),
    c.length(c.n + 1, LUX_SCALAR_BYTES), curve(c));
}

// p(X) = X, and tau = 1.
LUX_EXAMPLE(lux_kzg_verify, 1) {
  const auto generator = [&](LuxGroup group, LuxPointFormat format) {
    const cli::PointArray point(group, format, 1);
    must(lux_points_convert(cpu_context(), group, cli::generator(group).points(), 1, 0, point.points(), {},
                            nullptr));
    return c.read(point.bytes);
  };
  Bytes z = c.random(LUX_SCALAR_BYTES);
  z.back() = 0;
  c(lux_kzg_verify, c.gpu(), generator(g1(c), LUX_POINTS_JACOBIAN), generator(g1(c), LUX_POINTS_JACOBIAN),
    c.read(z), c.read(z), generator(c.pick({LUX_GROUP_BLS12_381_G2, LUX_GROUP_BN254_G2}), LUX_POINTS_AFFINE),
    c.results(1), curve(c));
}

}  // namespace
}  // namespace lux::test
