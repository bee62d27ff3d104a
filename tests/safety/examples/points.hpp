// Points and scalars as arguments.
#pragma once

#include <lux/gpu/zk.h>

#include "bench/curve.hpp"
#include "safety/example.hpp"

namespace lux::test {

// `count` points of the subgroup, of which a few are distinct.
inline Bytes some_points(Call& c, LuxGroup group, LuxPointFormat format, size_t count) {
  const size_t distinct = std::min<size_t>(count, 5);
  const cli::PointArray points(group, format, distinct);
  must(lux_points_mul_fixed(cpu_context(), group, cli::generator(group).points(),
                            {view(c.random(distinct * LUX_SCALAR_BYTES)), LUX_SCALARS_PLAIN}, distinct,
                            points.points(), nullptr));
  return Call::tiled(points.bytes, lux_point_bytes(group, format), count);
}

inline LuxPoints points_of(Call& c, LuxBuffer buffer, LuxPointFormat format) {
  return {buffer, c.choice(format), c.number<size_t>(0)};
}

inline LuxPoints points_in(Call& c, LuxGroup group, LuxPointFormat format, size_t count) {
  return points_of(c, c.in(some_points(c, group, format, count)), format);
}

inline LuxPoints points_out(Call& c, LuxGroup group, LuxPointFormat format, Role role) {
  return points_of(c, c.out(c.n * lux_point_bytes(group, format), role), format);
}

inline LuxScalars scalars_in(Call& c, size_t count) {
  return {c.in(c.random(count * LUX_SCALAR_BYTES)),
          c.choice(c.pick({LUX_SCALARS_PLAIN, LUX_SCALARS_MONTGOMERY}))};
}

inline LuxGroup some_group(Call& c) {
  return c.pick({LUX_GROUP_BN254_G1, LUX_GROUP_BLS12_381_G2, LUX_GROUP_ED25519, LUX_GROUP_BLS12_381_G1,
                 LUX_GROUP_SECP256K1, LUX_GROUP_BN254_G2});
}

inline LuxPointFormat some_format(Call& c, LuxGroup group) {
  for (;;) {
    const auto format = LuxPointFormat(c.random(1)[0] % (LUX_POINTS_EIP2537 + 1));
    if (lux_point_bytes(group, format) != 0) return format;
  }
}

}  // namespace lux::test
