// Sums and multiples against the big-integer reference.
#include <map>

#include "fixture.hpp"

namespace lux::test {
namespace {

// Points in the group's usual format; `others` are addends or scalars.
struct Cases {
  Bytes points, others, results;
  size_t count = 0;

  Cases tiled_to(size_t items, size_t first = 0) const {
    const auto cut = [&](const Bytes& all) {
      const size_t size = all.size() / count;
      Bytes bytes = tiled(all, (first + items) * size);
      bytes.erase(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(first * size));
      return bytes;
    };
    return {cut(points), cut(others), cut(results), items};
  }
};

// Every pair of samples, so also a point with itself, with its negative and with the identity.
const Cases& sums(const Group& group) {
  static std::map<LuxGroup, Cases> all;
  Cases& cases = all[group.id];
  if (cases.count != 0) return cases;
  Random random(1);
  for (const Sample& a : samples(group)) {
    for (const Sample& b : samples(group)) {
      append(cases.points, disguised(group, a.point, usual_format(group), random));
      append(cases.others, disguised(group, b.point, usual_format(group), random));
      append(cases.results, encoded(group, group.add(a.point, b.point), usual_format(group)));
      ++cases.count;
    }
  }
  return cases;
}

Number counted(const Group& group, const Number& k) { return group.is_edwards() ? k : k % group.order; }

// Each edge scalar on a point of the subgroup, and an odd and an even scalar on each sample.
const Cases& multiples(const Group& group) {
  static std::map<LuxGroup, Cases> all;
  Cases& cases = all[group.id];
  if (cases.count != 0) return cases;
  Random random(2);
  const auto add_case = [&](const Point& point, const Number& k, const Point& result) {
    append(cases.points, disguised(group, point, usual_format(group), random));
    append(cases.others, scalar_bytes(k));
    append(cases.results, encoded(group, result, usual_format(group)));
    ++cases.count;
  };
  const Number logarithm = Number::random(random);
  const Point point = group.times_generator(logarithm);
  for (const Number& k : edge_scalars(group)) add_case(point, k, group.times_generator(logarithm * k));
  for (const Sample& sample : samples(group)) {
    const Number k = Number::random(random);
    const Point multiple = group.times(counted(group, k), sample.point);
    add_case(sample.point, k, multiple);
    add_case(sample.point, k + 1, group.add(multiple, sample.point));
    for (const uint64_t small : {0, 1, 26}) add_case(sample.point, small, group.times(small, sample.point));
  }
  return cases;
}

TEST_P(Curves, SumsOfEveryKindOfPoint) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    for (const size_t count :
         {size_t{1}, size_t{3}, size_t{9}, sums(group).count, size_t{on_real_gpu() ? 70'001U : 1100U}}) {
      const Cases cases = sums(group).tiled_to(count, count % 11);
      EXPECT_TRUE(
          same_items(add(group, cases.points, cases.others, usual_format(group)), cases.results, count))
          << group.name;
    }
  }
}

TEST_P(Curves, MultiplesOfEveryKindOfPoint) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const Cases cases = multiples(group).tiled_to(on_real_gpu() ? 30'001 : multiples(group).count);
    EXPECT_TRUE(same_items(multiply(group, cases.points, cases.others, usual_format(group)), cases.results,
                           cases.count))
        << group.name;
  }
}

// A vector level gives a lone item to its scalar code.
TEST_P(Curves, OneItemToACall) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    for (size_t i = 0; i < multiples(group).count; i += backend() != LUX_BACKEND_CPU ? 16 : 1) {
      const Cases product = multiples(group).tiled_to(1, i), sum = sums(group).tiled_to(1, i);
      EXPECT_EQ(multiply(group, product.points, product.others, usual_format(group)), product.results)
          << group.name << ' ' << i;
      EXPECT_EQ(add(group, sum.points, sum.others, usual_format(group)), sum.results)
          << group.name << ' ' << i;
    }
  }
}

TEST_P(Curves, APointOfOrderThree) {
  const Group& group = Group::of(LUX_GROUP_BLS12_381_G1);
  const Bytes point = encoded(group, {{0}, {2}}, LUX_POINTS_JACOBIAN), infinity(point.size());
  Cases three{tiled(point, 3 * point.size()), {}, tiled(infinity, 2 * point.size()), 3};
  append(three.results, point);
  for (const Number& k : {group.order - 1, group.order, group.order + 1})
    append(three.others, scalar_bytes(k));
  for (const Cases& cases : {three.tiled_to(1, 0), three.tiled_to(1, 1), three.tiled_to(1, 2),
                             three.tiled_to(on_real_gpu() ? 50'000 : 300)}) {
    EXPECT_TRUE(same_items(multiply(group, cases.points, cases.others, LUX_POINTS_JACOBIAN), cases.results,
                           cases.count));
    EXPECT_TRUE(same_items(multiply_fixed(group, point, cases.others, LUX_POINTS_JACOBIAN), cases.results,
                           cases.count));
  }
}

TEST_P(Curves, MontgomeryScalars) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const LuxPointFormat format = formats_of(group).back();
    const Number unscale = Number::power_of_two(256).inverse(group.order);
    Bytes scalars, expected;
    for (const Number& k :
         {Number(0), Number(1), group.order - 1, group.order + 7, Number::power_of_two(256) - 1}) {
      append(scalars, scalar_bytes(k));
      append(expected, encoded(group, group.times_generator(k * unscale), format));
    }
    scalars = tiled(scalars, tabled_count() * LUX_SCALAR_BYTES);
    expected = tiled(expected, tabled_count() * lux_point_bytes(id, format));
    const Bytes points = tiled(encoded(group, group.generator, format), expected.size());
    for (const auto call : {lux_points_mul, lux_points_mul_fixed}) {
      const size_t count = call == lux_points_mul ? 10 : tabled_count();
      const Bytes out(count * lux_point_bytes(id, format));
      ASSERT_OK(call(gpu, id, dense(points, format), {in_host(scalars), LUX_SCALARS_MONTGOMERY}, count,
                     dense(out, format), nullptr));
      EXPECT_TRUE(same_items(out, tiled(expected, out.size()), count)) << group.name;
    }
  }
}

// The counts reach no table, and tables of several widths. lux_points_mul() has met the reference above.
TEST_P(Curves, AFixedBaseOfEveryKind) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    Random random(3);
    Bytes scalars;
    for (const Number& k : edge_scalars(group)) append(scalars, scalar_bytes(k));
    const std::vector<Sample>& all = samples(group);
    const auto expect_multiples = [&](const Sample& sample, std::initializer_list<size_t> counts) {
      const Bytes base = disguised(group, sample.point, usual_format(group), random);
      const Bytes expected = multiply(group, tiled(base, scalars.size() / LUX_SCALAR_BYTES * base.size()),
                                      scalars, usual_format(group));
      for (const size_t count : counts) {
        EXPECT_TRUE(same_items(
            multiply_fixed(group, base, tiled(scalars, count * LUX_SCALAR_BYTES), usual_format(group)),
            tiled(expected, count * base.size()), count))
            << group.name << ", sample " << &sample - all.data();
      }
    };
    expect_multiples(all[3], {1, 37, sized(1500, 300)});
    expect_multiples(all[0], {tabled_count()});
    if (!group.has_prime_order()) expect_multiples(all[6], {tabled_count()});
    if (!group.has_prime_order()) expect_multiples(all.back(), {tabled_count()});
    if (on_real_gpu() || long_tests()) expect_multiples(all[4], {40'000, 600'000});
  }
}

}  // namespace
}  // namespace lux::test
