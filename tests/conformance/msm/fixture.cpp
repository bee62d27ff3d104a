#include "fixture.hpp"

namespace lux::test {

LUX_ON_EVERY_TARGET(Msm);

Bytes poisoned_results(const Group& group, size_t batch) {
  return Bytes(batch * group.bytes(group.identity(), LUX_POINTS_JACOBIAN).size(), kPoison);
}

std::string Msm::sum(const Group& group, LuxScalars scalars, LuxPoints points, size_t count) {
  const Bytes result = poisoned_results(group);
  EXPECT_EQ(lux_msm_points(gpu, group.id, scalars, points, count, host(result), nullptr), LUX_OK)
      << message();
  return to_hex(result);
}

std::string Msm::sums(const Group& group, const Bases& bases, size_t first, size_t count, LuxScalars scalars,
                      size_t batch) {
  const Bytes results = poisoned_results(group, batch);
  EXPECT_EQ(lux_msm_bases(gpu, bases.get(), first, count, scalars, batch, host(results), nullptr), LUX_OK)
      << message();
  return to_hex(results);
}

Bases Msm::make_bases(const Group& group, LuxPoints points, size_t count, uint64_t budget, uint32_t flags) {
  LuxBases* bases = nullptr;
  EXPECT_EQ(lux_bases_create(gpu, group.id, points, count, budget, flags, &bases, nullptr), LUX_OK)
      << message();
  return {bases, lux_bases_destroy};
}

Bases Msm::make_bases(const Terms& terms, uint64_t budget) {
  const Group& group = terms.pool.group;
  return make_bases(group, affine(host(terms.points())), terms.size(), budget,
                    terms.pool.stray == group.identity() ? 0 : LUX_BASES_ANY_SUBGROUP);
}

void Msm::expect_sum(const Terms& terms) {
  const Group& group = terms.pool.group;
  SCOPED_TRACE(group.name + ", " + std::to_string(terms.size()) + " terms");
  const Bytes points = terms.points();
  if (group.degree == 2) {
    EXPECT_EQ(sum(group, plain(host(terms.scalar_bytes())), affine(host(points)), terms.size()),
              to_hex(terms.sum()));
    return;
  }
  Bytes result = poisoned_results(group);
  ASSERT_OK(lux_msm(gpu, terms.scalars.data(), points.data(), result.data(), terms.size(),
                    static_cast<LuxCurve>(group.id)));
  EXPECT_EQ(to_hex(result), to_hex(terms.sum()));
}

void Msm::expect_sum_of_bases(const Terms& terms, std::initializer_list<uint64_t> budgets) {
  const Group& group = terms.pool.group;
  const Bytes scalars = terms.scalar_bytes(), poison = poisoned_results(group);
  const std::string expected = to_hex(terms.sum());
  for (const uint64_t budget : budgets) {
    SCOPED_TRACE(group.name + ", " + std::to_string(terms.size()) + " bases, budget " +
                 std::to_string(budget));
    const Bases bases = make_bases(terms, budget);
    EXPECT_EQ(sums(group, bases, 0, terms.size(), plain(host(scalars)), 1), expected);
    if (!on_gpu()) continue;
    const LuxBuffer result = upload(LUX_MEMORY_DEVICE, poison.data(), poison.size());
    ASSERT_OK(lux_msm_bases(gpu, bases.get(), 0, terms.size(), plain(host(scalars)), 1, result, nullptr));
    EXPECT_EQ(to_hex(download(result)), expected) << "on the device";
  }
}

}  // namespace lux::test
