#include <lux/gpu/pairing.h>
#include "safety/examples/points.hpp"

namespace lux::test {
namespace {

// Each product has two pairs.
void products(Call& c, decltype(&lux_pairing) function) {
  const bool is_bls = c.pick({false, true, true, false});
  const LuxGroup g1 = is_bls ? LUX_GROUP_BLS12_381_G1 : LUX_GROUP_BN254_G1;
  const LuxGroup g2 = is_bls ? LUX_GROUP_BLS12_381_G2 : LUX_GROUP_BN254_G2;
  const LuxBuffer results = function == lux_pairing
                                ? c.out(c.n * (is_bls ? LUX_BLS12_381_GT_BYTES : LUX_BN254_GT_BYTES))
                                : c.verdicts();
  c(function, c.gpu(), c.choice(LuxCurve(g1)), points_in(c, g1, some_format(c, g1), 2 * c.n),
    points_in(c, g2, some_format(c, g2), 2 * c.n), c.runs(2, c.n), c.count(), results, c.stream());
}

LUX_EXAMPLE_LIKE(products, lux_pairing, 24)
LUX_EXAMPLE_LIKE(products, lux_pairing_check, 24)

LUX_EXAMPLE(lux_bls12_381_pairing, 64) {
  const auto points = [&](LuxGroup group) { return c.read(some_points(c, group, LUX_POINTS_AFFINE, c.n)); };
  c(lux_bls12_381_pairing, c.gpu(), points(LUX_GROUP_BLS12_381_G1), points(LUX_GROUP_BLS12_381_G2),
    c.write(LUX_BLS12_381_GT_BYTES), c.length(c.n, 104));
}

}  // namespace
}  // namespace lux::test
