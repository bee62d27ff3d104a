// Conversions and subgroup checks against the big-integer reference, and each format's own rules.
#include <algorithm>

#include "fixture.hpp"

namespace lux::test {
namespace {

TEST_P(Curves, EveryPairOfFormats) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    const size_t count = samples(group).size();
    Random random(1);
    for (const LuxPointFormat from : formats_of(group)) {
      for (const LuxPointFormat to : formats_of(group)) {
        Bytes points, expected;
        for (const Sample& sample : samples(group)) {
          append(points, disguised(group, sample.point, from, random));
          append(expected, encoded(group, sample.point, to));
        }
        const Converted found = convert(group, points, from, to, LUX_POINTS_ANY_SUBGROUP);
        EXPECT_TRUE(same_items(found.points, expected, count)) << group.name << ' ' << from << " to " << to;
        EXPECT_EQ(found.verdicts, Bytes(count, 1)) << group.name << ' ' << from << " to " << to;
      }
    }
  }
}

TEST_P(Curves, AGroupHasItsOwnFormatsAlone) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    for (int value = -1; value < 10; ++value) {
      const auto format = static_cast<LuxPointFormat>(value);
      const bool has = std::ranges::count(formats_of(group), format) != 0;
      EXPECT_EQ(lux_point_bytes(id, format), has ? encoded(group, group.generator, format).size() : 0);
    }
  }
  EXPECT_EQ(lux_point_bytes(static_cast<LuxGroup>(6), LUX_POINTS_AFFINE), 0);
}

TEST_P(Curves, TheSubgroupCheckAgreesWithMultiplyingByTheOrder) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    Random random(2);
    for (const LuxPointFormat format : formats_of(group)) {
      SCOPED_TRACE(group.name + " in format " + std::to_string(format));
      Bytes points = off_the_curve(group, format), expected{0};
      EXPECT_EQ(check(group, points, format), expected);
      for (const Sample& sample : samples(group)) {
        const Bytes point = disguised(group, sample.point, format, random);
        append(points, point);
        expected.push_back(sample.in_subgroup ? 1 : 0);
        if (format != usual_format(group)) continue;
        EXPECT_EQ(check(group, point, format), Bytes{expected.back()})
            << "alone, item " << expected.size() - 1;
      }
      EXPECT_EQ(check(group, points, format), expected);
    }
    EXPECT_EQ(std::ranges::count(samples(group), true, &Sample::in_subgroup), 6);
  }
}

TEST_P(Curves, ABadPointsOutputIsBadAndSparesItsNeighbours) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    Random random(3);
    const LuxPointFormat from = usual_format(group);
    Bytes points = off_the_curve(group, from), verdicts{0};
    for (const Sample& sample : samples(group)) {
      append(points, disguised(group, sample.point, from, random));
      verdicts.push_back(sample.in_subgroup ? 1 : 0);
    }
    for (const LuxPointFormat to : formats_of(group)) {
      const Converted found = convert(group, points, from, to);
      EXPECT_EQ(found.verdicts, verdicts) << group.name << ' ' << to;
      EXPECT_EQ(convert(group, found.points, to, from, LUX_POINTS_ANY_SUBGROUP).verdicts, verdicts)
          << group.name << ' ' << to;
      const Bytes third = encoded(group, samples(group)[3].point, to);
      EXPECT_EQ(to_hex({&found.points[4 * third.size()], third.size()}), to_hex(third));
    }
  }
}

// A point whose x is held as so small an integer that any prime can be added to it.
Point with_small_x(const Group& group, LuxPointFormat format) {
  const Number unit = format <= LUX_POINTS_JACOBIAN ? Number::power_of_two(256).inverse(group.prime) : 1;
  for (Number x = unit;; x = (x + unit) % group.prime) {
    if (const auto y = ((x * x * x + group.b.c0) % group.prime).root(group.prime)) return {{x}, {*y}};
  }
}

// Each integer of a point in turn is raised by the prime, which leaves its residue.
TEST_P(Curves, ACoordinateIsBelowThePrime) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    if (group.is_edwards()) continue;
    for (const LuxPointFormat format : formats_of(group)) {
      const size_t size = format == LUX_POINTS_EIP2537 ? 64 : group.coordinate_bytes() / group.degree;
      const bool flagged = format == LUX_POINTS_ZCASH_COMPRESSED || format == LUX_POINTS_ZCASH_UNCOMPRESSED;
      Bytes points;
      for (const Point& point : {id == LUX_GROUP_SECP256K1 ? with_small_x(group, format) : group.generator,
                                 samples(group)[3].point, samples(group)[4].point, group.identity()}) {
        const Bytes good = encoded(group, point, format);
        if (format == LUX_POINTS_JACOBIAN && point == group.identity()) continue;
        if (format == LUX_POINTS_AFFINE && point == group.identity()) continue;
        EXPECT_EQ(check(group, good, format), Bytes{1});
        for (size_t at = good.size() % 2; at + size <= good.size(); at += size) {
          Bytes bad = good;
          const std::span<uint8_t> integer(&bad[at], size);
          if (format <= LUX_POINTS_JACOBIAN) std::ranges::reverse(integer);
          const Number raised = Number::from_big_endian(integer) + group.prime;
          if (raised.bit_length() > static_cast<int>(8 * size)) continue;
          raised.to_big_endian(integer);
          if (format <= LUX_POINTS_JACOBIAN) std::ranges::reverse(integer);
          if (!flagged || (bad[0] ^ good[0]) < 0x20) append(points, bad);
        }
      }
      const Bytes verdicts = convert(group, points, format, format, LUX_POINTS_ANY_SUBGROUP).verdicts;
      EXPECT_EQ(verdicts, Bytes(std::max<size_t>(verdicts.size(), 1), 0)) << group.name << ' ' << format;
    }
  }
}

TEST_P(Curves, InfinityInTheStructs) {
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    if (group.is_edwards()) continue;
    const size_t size = group.coordinate_bytes();
    const auto expect_read = [&](const Bytes& bytes, LuxPointFormat format, const Point& point) {
      EXPECT_EQ(convert(group, bytes, format, LUX_POINTS_AFFINE).points,
                encoded(group, point, LUX_POINTS_AFFINE))
          << group.name;
    };
    Bytes flagged(2 * size + 8, 0xFF), no_z(3 * size, 0xFF),
        padded = encoded(group, group.generator, LUX_POINTS_AFFINE);
    flagged[2 * size] = 0x10;
    std::fill_n(&no_z[2 * size], size, 0);
    std::fill_n(&padded[2 * size + 1], 7, 0xFF);
    expect_read(flagged, LUX_POINTS_AFFINE, group.identity());
    expect_read(Bytes(flagged.size()), LUX_POINTS_AFFINE, group.identity());
    expect_read(no_z, LUX_POINTS_JACOBIAN, group.identity());
    expect_read(padded, LUX_POINTS_AFFINE, group.generator);
    // Zero coordinates are no point unless Z is zero too.
    Bytes origin(2 * size);
    append(origin, group.bytes(Coordinate{1}));
    EXPECT_EQ(check(group, origin, LUX_POINTS_JACOBIAN), Bytes{0});
  }
}

TEST_P(Curves, Eip2537sPaddingIsZero) {
  for (const LuxGroup id : {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2}) {
    const Group& group = Group::of(id);
    Bytes points;
    for (const Point& point : {group.generator, group.identity()}) {
      const Bytes good = encoded(group, point, LUX_POINTS_EIP2537);
      for (size_t at = 0; at < good.size(); ++at) {
        if (at % 64 > 16) continue;
        append(points, good);
        points[points.size() - good.size() + at] ^= 0x80;
      }
    }
    EXPECT_EQ(check(group, points, LUX_POINTS_EIP2537), Bytes(2 * 17 * 2 * group.degree, 0));
  }
}

// If y^2 lies in Fp, then y does too or is imaginary, and one of its parts alone gives its sign.
TEST_P(Curves, ATwistsYWithAZeroPart) {
  const Group& group = Group::of(LUX_GROUP_BLS12_381_G2);
  const Number& p = group.prime;
  Bytes compressed, expected;
  size_t real = 0, imaginary = 0;
  for (Number x1 = 1; real < 3 || imaginary < 3; x1 = x1 + 1) {
    const auto x0 = ((x1 * x1 * x1 - 4) * (3 * x1).inverse(p) % p).root(p);
    if (!x0) continue;
    const Number yy = (*x0 * *x0 * *x0 - 3 * *x0 * x1 * x1 + 4) % p;
    const auto root = yy.root(p);
    const Point point{{*x0, x1}, root ? Coordinate{*root} : Coordinate{0, (p - yy).root(p).value_or(0)}};
    ++(root ? real : imaginary);
    for (const Point& either : {point, group.negate(point)}) {
      append(compressed, encoded(group, either, LUX_POINTS_ZCASH_COMPRESSED));
      append(expected, encoded(group, either, LUX_POINTS_XY));
    }
  }
  EXPECT_EQ(
      convert(group, compressed, LUX_POINTS_ZCASH_COMPRESSED, LUX_POINTS_XY, LUX_POINTS_ANY_SUBGROUP).points,
      expected);
  EXPECT_EQ(
      convert(group, expected, LUX_POINTS_XY, LUX_POINTS_ZCASH_COMPRESSED, LUX_POINTS_ANY_SUBGROUP).points,
      compressed);
}

// RFC 8032 refuses a y that is not below the prime, and a sign on x = 0.
TEST_P(Curves, Ed25519sEncodingIsCanonical) {
  const Group& group = Group::of(LUX_GROUP_ED25519);
  const Number sign = Number::power_of_two(255);
  Bytes points;
  for (const Number& value : {group.prime, group.prime + 1, sign + 1, sign + group.prime - 1, Number(0),
                              Number(1), group.prime - 1}) {
    append(points, scalar_bytes(value));
  }
  EXPECT_EQ(convert(group, points, LUX_POINTS_AFFINE, LUX_POINTS_AFFINE, LUX_POINTS_ANY_SUBGROUP).verdicts,
            (Bytes{0, 0, 0, 0, 1, 1, 1}));
}

}  // namespace
}  // namespace lux::test
