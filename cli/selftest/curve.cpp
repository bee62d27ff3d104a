#include "bench/curve.hpp"

#include "selftest/check.hpp"

namespace lux::cli {
namespace {

// With random a and b: b (a G) = a (b G) and a G + b G = (a + b) G, and they lie in the subgroup. The points
// pass through their encoding at each step. With a stream, AUTO does not move so small a batch to the CPU.
bool obeys_the_group_law(LuxGPU* gpu, LuxGroup group) {
  constexpr size_t kCount = 41;
  const std::shared_ptr<LuxStream> stream(lux_stream_create(gpu), lux_stream_destroy);
  std::mt19937_64 random(group);
  std::vector<uint64_t> a, b, a_and_b;
  for (size_t i = 0; i < 4 * kCount; ++i)
    a_and_b.push_back(a.emplace_back(random() / 2) + b.emplace_back(random() / 2));

  const PointArray g = generator(group);
  const auto times = [&](const std::vector<uint64_t>& k, const PointArray& points) {
    PointArray out(group, g.format, kCount);
    const LuxScalars scalars{lux_host_buffer(k.data(), kCount * LUX_SCALAR_BYTES), LUX_SCALARS_PLAIN};
    check(gpu, (&points == &g ? lux_points_mul_fixed : lux_points_mul)(gpu, group, points.points(), scalars,
                                                                       kCount, out.points(), stream.get()));
    return out;
  };
  const PointArray ag = times(a, g), bg = times(b, g), product = times(b, ag), sum(group, g.format, kCount);
  check(gpu, lux_points_add(gpu, group, ag.points(), bg.points(), kCount, sum.points(), stream.get()));
  check(gpu, lux_points_check(gpu, group, product.points(), kCount, {}, stream.get()));
  return product.bytes == times(a, bg).bytes && sum.bytes == times(a_and_b, g).bytes && ag.bytes != bg.bytes;
}

const Registered<Check> registered{[](std::vector<Check>& checks) {
  for (int id = LUX_GROUP_BLS12_381_G1; id <= LUX_GROUP_BN254_G2; ++id) {
    const auto group = static_cast<LuxGroup>(id);
    checks.push_back(
        {"points, " + group_name(group), [=](LuxGPU* gpu) { return obeys_the_group_law(gpu, group); }});
  }
}};

}  // namespace
}  // namespace lux::cli
