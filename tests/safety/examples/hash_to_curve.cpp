#include <lux/gpu/pairing.h>
#include "safety/examples/points.hpp"

namespace lux::test {
namespace {

LuxGroup g1_or_g2(Call& c) { return c.pick({LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2}); }

void hashed(Call& c, decltype(&lux_hash_to_curve) function) {
  const LuxGroup group = g1_or_g2(c);
  const size_t tag_size = c.pick<size_t>({20, 300, 255});
  c(function, c.gpu(), c.choice(group), c.read(c.random(tag_size)), c.length(tag_size, 1),
    c.strings(c.random(c.n * 45), c.n), c.count(), points_out(c, group, some_format(c, group), Role::kOutput),
    c.stream());
}

LUX_EXAMPLE_LIKE(hashed, lux_hash_to_curve, 128)
LUX_EXAMPLE_LIKE(hashed, lux_encode_to_curve, 128)

LUX_EXAMPLE(lux_map_to_curve, 128) {
  const LuxGroup group = g1_or_g2(c);
  Bytes elements = c.random(c.n * LUX_MAP_INTEGER_BYTES * (group == LUX_GROUP_BLS12_381_G1 ? 1 : 2));
  for (size_t at = 0; at < elements.size(); at += LUX_MAP_INTEGER_BYTES) std::fill_n(&elements[at], 17, 0);
  c(lux_map_to_curve, c.gpu(), c.choice(group), c.in(elements), c.count(),
    points_out(c, group, some_format(c, group), Role::kScratch), c.verdicts(), c.stream());
}

}  // namespace
}  // namespace lux::test
