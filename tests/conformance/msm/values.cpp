// Points and scalars that random ones never are.
#include <algorithm>

#include "fixture.hpp"

namespace lux::test {
namespace {

constexpr uint32_t kAny = Pool::kFirstRandom;

std::vector<Number> edge_scalars(const Number& r) {
  const Number half = Number(2).inverse(r), top = Number::power_of_two(256);
  std::vector<Number> scalars{0, 1, 2, r - 2, r - 1, r, r + 1, half - 1, half, half + 1, top - 1};
  if ((2 * r).bit_length() <= 256) scalars.insert(scalars.end(), {2 * r - 1, 2 * r, top - top % r});
  for (const int bit : {31, 32, 63, 64, 127, 128, 252, 253, 254, 255}) {
    scalars.insert(scalars.end(), {Number::power_of_two(bit), Number::power_of_two(bit) - 1});
  }
  for (const char digit : {'5', '7', '8', 'a'}) scalars.push_back(Number::hex(std::string(64, digit)));
  return scalars;
}

TEST_P(Msm, InfinityAddsNothing) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const Terms terms(Pool::in_subgroup(id), {Pool::kGenerator, Pool::kInfinity}, {2, 5});
    ASSERT_EQ(terms.sum(), group.bytes(group.add(group.generator, group.generator), LUX_POINTS_JACOBIAN));
    expect_sum_every_way(terms);
    Terms nothing(terms.pool, 300);
    std::ranges::fill(nothing.picks, Pool::kInfinity);
    expect_sum_every_way(nothing);
  }
}

TEST_P(Msm, EverySpellingOfInfinity) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    if (group.is_edwards()) continue;
    Terms terms(Pool::in_subgroup(id), 600);
    Bytes points = terms.points();
    const size_t flag = 2 * group.coordinate_bytes(), size = flag + 8;
    for (size_t i = 0; i < terms.size(); ++i) {
      uint8_t* point = &points[i * size];
      std::fill_n(point + flag + 1, 7, 0xFF);  // the padding is ignored
      if (i % 4 == 0) continue;
      terms.picks[i] = Pool::kInfinity;
      point[flag] = 1 << i % 8;
      if (i % 4 == 1) std::fill_n(point, flag, 0xFF);
      if (i % 4 == 2) std::fill_n(point, flag + 1, 0);
    }
    const Bytes scalars = terms.scalar_bytes();
    const std::string expected = to_hex(terms.sum());
    EXPECT_EQ(sum(group, plain(host(scalars)), affine(host(points)), terms.size()), expected) << group.name;
    const Bases bases = make_bases(group, affine(host(points)), terms.size(), kAmple);
    EXPECT_EQ(sums(group, bases, 0, terms.size(), plain(host(scalars)), 1), expected) << group.name;
  }
}

TEST_P(Msm, EqualAndOppositePoints) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    for (const size_t count : {size_t{2}, size_t{30}, sized(8192, 150)}) {
      const bool all_ways = on_real_gpu() || count < 8192 || id == LUX_GROUP_BN254_G1;
      const auto expect = [&](const Terms& terms) {
        all_ways ? expect_sum_every_way(terms) : expect_sum(terms);
      };
      Terms terms(Pool::in_subgroup(id), count);
      for (uint32_t& pick : terms.picks) pick = kAny + pick % 2;
      if (all_ways) expect(terms);
      std::ranges::fill(terms.scalars, Scalar(terms.scalars[0]));
      std::ranges::fill(terms.picks, kAny);
      expect(terms);
      for (size_t i = 1; i < count; i += 2) terms.picks[i] ^= 1;
      ASSERT_EQ(terms.sum(), group.bytes(group.identity(), LUX_POINTS_JACOBIAN));
      expect(terms);
    }
  }
}

// With one point in each bucket, the running sums over the buckets meet equal and opposite points.
TEST_P(Msm, EqualAndOppositeBuckets) {
  for (const LuxGroup id : kGroups) {
    Terms terms(Pool::in_subgroup(id), on_real_gpu() ? 40'000 : 500);
    for (const uint32_t period : {1, 2, 4, 64}) {
      for (size_t i = 0; i < terms.size(); ++i) {
        terms.picks[i] = kAny + (2 * (i % period) >= period ? 1 : 0);
        terms.scalars[i] = {i + 1};
      }
      expect_sum(terms);
    }
  }
}

TEST_P(Msm, AllScalarsZeroOneOrMinusOne) {
  for (const LuxGroup id : kGroups) {
    Terms terms(Pool::in_subgroup(id), sized(8192, 600));
    for (const Number& k : {Number(0), Number(1), Group::of(id).order - 1}) {
      std::ranges::fill(terms.scalars, k.limbs<Scalar>());
      on_real_gpu() || id == LUX_GROUP_BN254_G1 ? expect_sum_every_way(terms) : expect_sum(terms);
    }
  }
}

TEST_P(Msm, ASkewedWitness) {
  for (const LuxGroup id : kGroups) {
    Terms terms(Pool::in_subgroup(id), on_real_gpu() ? 500'000 : id == LUX_GROUP_BN254_G1 ? 20'000 : 2000);
    const Scalar common = terms.scalars[0], minus_one = (Group::of(id).order - 1).limbs<Scalar>();
    for (Scalar& k : terms.scalars) {
      const Scalar kinds[] = {{0}, {0}, {0}, {1}, {1}, {1}, {k[1] % 256}, {k[1]}, common, minus_one, k};
      k = kinds[k[0] % std::size(kinds)];
    }
    expect_sum(terms);
    on_real_gpu() ? expect_sum_of_bases(terms) : expect_sum_of_bases(terms, {0});
  }
}

TEST_P(Msm, ScalarsAtTheEdges) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const std::vector<Number> edges = edge_scalars(group.order);
    const Terms one_point(Pool::in_subgroup(id), {kAny}, edges);
    const Bytes expected = one_point.sums(0, 1, edges.size());
    for (const LuxScalarForm form : {LUX_SCALARS_PLAIN, LUX_SCALARS_MONTGOMERY}) {
      const Bytes scalars = one_point.scalar_bytes(form);
      for (const uint64_t budget : {uint64_t{0}, kAmple}) {
        EXPECT_EQ(sums(group, make_bases(one_point, budget), 0, 1, {host(scalars), form}, edges.size()),
                  to_hex(expected))
            << group.name << ", form " << form << ", budget " << budget;
      }
    }
    for (const size_t count : {edges.size(), sized(400, 60)}) {
      for (const Pool* pool : {&Pool::in_subgroup(id), &Pool::on_curve(id)}) {
        Terms terms(*pool, count);
        for (size_t i = 0; i < count; ++i) terms.scalars[i] = edges[i % edges.size()].limbs<Scalar>();
        expect_sum_every_way(terms);
      }
    }
  }
}

TEST_P(Msm, PointsOutsideTheSubgroup) {
  for (const LuxGroup id : kGroups) {
    if (Group::of(id).has_prime_order()) continue;
    for (const size_t count : {size_t{1}, size_t{7}, on_real_gpu() ? 100'000 : sized(600, 100)})
      expect_sum_every_way(Terms(Pool::on_curve(id), count));
  }
}

TEST_P(Msm, APointOfOrderThree) {
  const Group& group = Group::of(LUX_GROUP_BLS12_381_G1);
  const Pool pool(group, {{0}, {2}}, 64);
  const Number& r = group.order;
  for (const auto& [k, product] :
       {std::pair{r - 1, group.identity()}, {r, group.identity()}, {r + 1, pool.stray}}) {
    const Terms alone(pool, {Pool::kStray}, {k});
    ASSERT_EQ(alone.sum(), group.bytes(product, LUX_POINTS_JACOBIAN));
    expect_sum_every_way(alone);
    Terms many(pool, on_real_gpu() ? 100'000 : sized(1000, 100));
    for (size_t i = 0; i < many.size(); i += 3) {
      many.picks[i] = Pool::kStray;
      many.scalars[i] = alone.scalars[0];
    }
    expect_sum_every_way(many);
    std::ranges::fill(many.picks, Pool::kStray);
    expect_sum_every_way(many);
  }
}

TEST_P(Msm, Ed25519PointsOfSmallAndMixedOrder) {
  const Group& group = Group::of(LUX_GROUP_ED25519);
  Random random(1);
  Point eighth = group.identity();
  while (group.times(4, eighth) == group.identity())
    eighth = group.times(group.order, group.random_point(random));
  for (int multiple = 1; multiple < 8; ++multiple) {
    const Pool pool(group, group.times(multiple, eighth), 32);
    for (const Number& k : {Number(1), Number(2), group.order, Number::power_of_two(256) - 1}) {
      expect_sum(Terms(pool, {Pool::kStray}, {k}));
      expect_sum(Terms(pool, {kAny}, {k}));
    }
    Terms terms(pool, on_real_gpu() ? 20'000 : sized(200, 40));
    expect_sum_every_way(terms);
    std::ranges::fill(terms.picks, Pool::kStray);
    expect_sum_every_way(terms);
  }
}

}  // namespace
}  // namespace lux::test
