// Bad points and bad arguments.
#include <algorithm>

#include "fixture.hpp"

namespace lux::test {
namespace {

std::string item(size_t index) { return "points[" + std::to_string(index) + "]"; }

// Each as LUX_POINTS_AFFINE.
std::vector<Bytes> bad_points(const Group& group) {
  const auto little_endian = [](const Number& value, size_t size) {
    const auto bytes = value.limbs<std::array<uint8_t, 48>>();
    return Bytes(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(size));
  };
  const Number& p = group.prime;
  if (group.is_edwards()) {
    // No x for y; y not below p; x = 0 with its sign set.
    const Number sign = Number::power_of_two(255);
    std::vector<Bytes> bad;
    for (const Number& encoding : {Number(2), p, p + 1, sign - 1, sign + 1, sign + p - 1}) {
      bad.push_back(little_endian(encoding, 32));
    }
    return bad;
  }
  const Point& g = group.generator;
  std::vector<Bytes> bad;
  for (const Point& off : {Point{g.x, {g.y.c0 + 1, g.y.c1}}, Point{g.x, {}}, Point{{}, g.x}}) {
    bad.push_back(group.bytes(off, LUX_POINTS_AFFINE));
  }
  // The prime added to one word of the generator, where that fits, or of (0, 0).
  const size_t size = group.coordinate_bytes() / group.degree;
  for (size_t part = 0; part < 2 * group.degree; ++part) {
    for (Bytes point : {group.bytes(g, LUX_POINTS_AFFINE), Bytes(bad[0].size())}) {
      std::array<uint8_t, 48> stored{};
      std::copy_n(&point[part * size], size, stored.begin());
      const Number more = Number::from_limbs(stored) + p;
      if (more.bit_length() > static_cast<int>(8 * size)) continue;
      std::ranges::copy(little_endian(more, size), &point[part * size]);
      bad.push_back(point);
    }
  }
  return bad;
}

class MsmBadPoints : public Msm {
 protected:
  // Both calls, whatever the bad points' scalars.
  void expect_refused(const Group& group, LuxBuffer points, size_t count, size_t lowest) {
    const Bytes zeros(count * LUX_SCALAR_BYTES), result = poisoned_results(group);
    EXPECT_TRUE(refused(
        lux_msm_points(gpu, group.id, plain(host(zeros)), affine(points), count, host(result), nullptr),
        "lux_msm_points", item(lowest).c_str()));
    for (const uint32_t flags : {0U, LUX_BASES_ANY_SUBGROUP})
      expect_no_bases(group, points, count, flags, lowest);
  }

  void expect_no_bases(const Group& group, LuxBuffer points, size_t count, uint32_t flags, size_t lowest) {
    LuxBases* bases = nullptr;
    EXPECT_TRUE(refused(lux_bases_create(gpu, group.id, affine(points), count, 0, flags, &bases, nullptr),
                        "lux_bases_create", item(lowest).c_str()));
    EXPECT_EQ(bases, nullptr);
  }
};
LUX_ON_EVERY_TARGET(MsmBadPoints);

TEST_P(MsmBadPoints, EveryKindIsNamed) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    for (const Bytes& bad : bad_points(group)) {
      for (const size_t count : {1, 43}) {
        SCOPED_TRACE(group.name + " " + to_hex(bad));
        Bytes points = Terms(Pool::in_subgroup(id), count).points();
        std::ranges::copy(bad, &points[(count - 1) * bad.size()]);
        expect_refused(group, host(points), count, count - 1);
      }
    }
  }
}

TEST_P(MsmBadPoints, TheLowestOfManyIsNamed) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const size_t large = on_real_gpu() ? 3'000'000 : 60'000, small = on_real_gpu() ? 100'000 : 600;
    const Terms terms(Pool::in_subgroup(id), id == LUX_GROUP_BN254_G1 ? large : small);
    const Bytes bad = bad_points(group)[0];
    Bytes points = terms.points();
    for (const size_t index : {terms.size() - 1, terms.size() * 7 / 8, terms.size() / 3, size_t{0}}) {
      SCOPED_TRACE(group.name);
      std::ranges::copy(bad, &points[index * bad.size()]);
      expect_refused(group,
                     index % 2 == 0 ? host(points) : upload(LUX_MEMORY_DEVICE, points.data(), points.size()),
                     terms.size(), index);
    }
    expect_sum(Terms(terms.pool, 100));  // The context still works.
  }
}

TEST_P(MsmBadPoints, BasesOutsideTheSubgroupAreNamed) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    if (group.has_prime_order()) continue;
    SCOPED_TRACE(group.name);
    const size_t count = on_real_gpu() ? 200'000 : 300;
    const Point stray = Pool::on_curve(id).stray, cofactor_part = group.times(group.order, stray);
    Bytes points = Terms(Pool::in_subgroup(id), count).points();
    const auto put = [&](const Bytes& point, size_t index) {
      std::ranges::copy(point, &points[index * point.size()]);
    };
    put(group.bytes(stray, LUX_POINTS_AFFINE), count - 1);
    expect_no_bases(group, host(points), count, 0, count - 1);
    put(group.bytes(cofactor_part, LUX_POINTS_AFFINE), count / 2);
    expect_no_bases(group, upload(LUX_MEMORY_DEVICE, points.data(), points.size()), count, 0, count / 2);
    put(bad_points(group)[0], count / 2 + 1);
    expect_no_bases(group, host(points), count, 0, count / 2);
    put(bad_points(group)[0], 9);
    expect_no_bases(group, host(points), count, 0, 9);
  }
}

TEST_P(Msm, BadArgumentsOfASum) {
  constexpr LuxGroup kId = LUX_GROUP_BN254_G1;
  const Terms terms(Pool::in_subgroup(kId), 4);
  const Bytes scalar_bytes = terms.scalar_bytes(), point_bytes = terms.points();
  Bytes result = poisoned_results(terms.pool.group);
  const LuxBuffer k = host(scalar_bytes), p = host(point_bytes), out = host(result);
  const auto less = [](LuxBuffer buffer) { return lux_buffer_slice(buffer, 0, buffer.size - 1); };
  const auto expect = [&](const char* argument, LuxGroup id, LuxScalars scalars, LuxPoints points,
                          size_t count, LuxBuffer to) {
    EXPECT_TRUE(
        refused(lux_msm_points(gpu, id, scalars, points, count, to, nullptr), "lux_msm_points", argument));
  };
  expect("group", static_cast<LuxGroup>(6), plain(k), affine(p), 4, out);
  expect("group", static_cast<LuxGroup>(-1), {}, {}, 0, out);
  expect("scalars.form", kId, {k, static_cast<LuxScalarForm>(2)}, affine(p), 4, out);
  expect("scalars", kId, plain(less(k)), affine(p), 4, out);
  expect("points", kId, plain(k), affine(less(p)), 4, out);
  expect("points.format", kId, plain(k), {p, LUX_POINTS_JACOBIAN, 0}, 1, out);
  expect("points.format", LUX_GROUP_ED25519, plain(k), {p, LUX_POINTS_XY, 0}, 1, out);
  expect("points.stride", kId, plain(k), {p, LUX_POINTS_AFFINE, 71}, 4, out);
  expect("points.stride", kId, plain(k), {p, LUX_POINTS_AFFINE, SIZE_MAX / 2 + 1}, 3, out);
  expect("result", kId, plain(k), affine(p), 4, less(out));
  expect("result", kId, {}, {}, 0, less(out));
  expect("overlaps", kId, plain(k), affine(p), 4, k);
  expect("overlaps", kId, plain(k), affine(p), 4, lux_buffer_slice(p, p.size - out.size, out.size));

  const auto expect_c = [&](const char* argument, LuxError status) {
    EXPECT_TRUE(refused(status, "lux_msm", argument));
  };
  expect_c("gpu", lux_msm(nullptr, k.data, p.data, out.data, 4, LUX_CURVE_BN254));
  expect_c("scalars", lux_msm(gpu, nullptr, p.data, out.data, 4, LUX_CURVE_BN254));
  expect_c("points", lux_msm(gpu, k.data, nullptr, out.data, 4, LUX_CURVE_BN254));
  expect_c("result", lux_msm(gpu, k.data, p.data, nullptr, 4, LUX_CURVE_BN254));
  expect_c("curve", lux_msm(gpu, k.data, p.data, out.data, 1, static_cast<LuxCurve>(4)));
  expect_c("count", lux_msm(gpu, k.data, p.data, out.data, SIZE_MAX / 32 + 2, LUX_CURVE_BN254));
  EXPECT_EQ(result, poisoned_results(terms.pool.group));
  EXPECT_EQ(scalar_bytes, terms.scalar_bytes());
  EXPECT_EQ(point_bytes, terms.points());
}

TEST_P(Msm, BadArgumentsOfBases) {
  constexpr LuxGroup kId = LUX_GROUP_BN254_G1;
  const Terms terms(Pool::in_subgroup(kId), 4);
  const Bytes scalars = terms.scalar_bytes(), points = terms.points();
  const Bases bases = make_bases(terms, 0);
  LuxBases* made = bases.get();
  const auto create = [&](const char* argument, LuxGroup id, size_t count, uint32_t flags, LuxBases** to) {
    EXPECT_TRUE(refused(lux_bases_create(gpu, id, affine(host(points)), count, 0, flags, to, nullptr),
                        "lux_bases_create", argument));
  };
  create("group", static_cast<LuxGroup>(6), 4, 0, &made);
  create("points", kId, 5, 0, &made);
  create("count", kId, SIZE_MAX, 0, &made);
  create("flags", kId, 4, 2, &made);
  create("bases", kId, 4, 0, nullptr);
  ASSERT_EQ(made, bases.get());

  const Bytes result = poisoned_results(terms.pool.group);
  const auto use = [&](const char* argument, const LuxBases* from, size_t first, size_t count, size_t batch,
                       LuxBuffer to) {
    EXPECT_TRUE(refused(lux_msm_bases(gpu, from, first, count, plain(host(scalars)), batch, to, nullptr),
                        "lux_msm_bases", argument));
  };
  use("bases", nullptr, 0, 4, 1, host(result));
  use("first", made, 5, 0, 1, host(result));
  use("count", made, 1, 4, 1, host(result));
  use("count", made, 2, SIZE_MAX, 1, host(result));
  use("scalars", made, 0, 3, 2, host(result));
  use("results", made, 0, 2, 2, host(result));
  use("batch", made, 0, 4, SIZE_MAX / 128 + 2, host(result));
  use("batch", made, 0, 0, SIZE_MAX, host(result));
  use("overlaps", made, 0, 4, 1, host(scalars));
  if (on_gpu()) {
    ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_CPU));
    use("another backend", made, 0, 4, 1, host(result));
  }
  EXPECT_EQ(result, poisoned_results(terms.pool.group));
}

}  // namespace
}  // namespace lux::test
