// Bad points, bad arguments, and the places and forms that good ones may have.
#include "fixture.hpp"

namespace lux::test {
namespace {

// Products of two pairs, which are 1 at the even indices.
PairingBatch alternating(LuxCurve curve, size_t count) {
  PairingBatch batch(curve);
  batch.add(6, 7);
  batch.add_inverse();
  batch.end_product();
  batch.add(2, 3);
  batch.add(0, 5);
  batch.end_product();
  return batch.repeated(count);
}

std::vector<std::pair<Bytes, std::string>> bad_points(const Group& group) {
  const std::string off = " is not a point of the curve";
  std::vector<std::pair<Bytes, std::string>> points{{off_the_curve(group, LUX_POINTS_XY), off},
                                                    {Bytes(2 * group.coordinate_bytes(), 0xFF), off}};
  for (const Sample& sample : samples(group)) {
    if (!sample.in_subgroup)
      points.emplace_back(group.bytes(sample.point, LUX_POINTS_XY), " is outside the subgroup");
  }
  return points;
}

TEST_P(Pairings, ABadPointSpoilsItsProductAlone) {
  for (const LuxCurve curve : kPairingCurves) {
    // Without pair 3, the middle product is 1.
    PairingBatch good(curve);
    for (const size_t infinities : {0, 2, 0}) {
      good.add(6, 7);
      good.add_infinities(infinities);
      good.add_inverse();
      good.end_product();
    }
    for (const Group* group : {&good.group1, &good.group2}) {
      const Group& other = group == &good.group1 ? good.group2 : good.group1;
      for (const auto& [point, reason] : bad_points(*group)) {
        for (const Point& partner : {other.identity(), other.generator}) {
          PairingBatch batch = good;
          batch.replace(*group, 3, point);
          batch.replace(other, 3, other.bytes(partner, LUX_POINTS_XY));
          EXPECT_EQ(verdicts(batch), (Bytes{1, 0, 1})) << group->name << reason;
          batch.replace(good.group1, 6, off_the_curve(good.group1, LUX_POINTS_XY));
          const std::string expected = (group->degree == 1 ? "g1[3]" : "g2[3]") + reason;
          EXPECT_TRUE(
              refused(try_values(batch, Bytes(3 * batch.value_bytes())), "lux_pairing", expected.c_str()));
        }
      }
    }
  }
}

TEST_P(Pairings, TakeEveryFormat) {
  Random random(1);
  for (const LuxCurve curve : kPairingCurves) {
    PairingBatch batch(curve);
    batch.add(3, 5);
    batch.end_product();
    const Bytes expected = expected_values(batch);
    for (const LuxPointFormat format : formats_of(batch.group1)) {
      const auto points = [&](const Group& group, std::initializer_list<unsigned> logs) {
        Bytes all;
        for (const unsigned log : logs)
          append(all, disguised(group, group.times_generator(log), format, random));
        return all;
      };
      const Bytes g1 = points(batch.group1, {0, 3, 1}), g2 = points(batch.group2, {1, 5, 0}),
                  found(expected.size());
      ASSERT_OK(
          lux_pairing(gpu, curve, dense(g1, format), dense(g2, format), {{}, 3}, 1, in_host(found), nullptr));
      EXPECT_EQ(found, expected) << format;
    }
  }
}

TEST_P(Pairings, TakeEveryMemoryAtAnyAlignment) {
  const std::shared_ptr<LuxStream> stream(lux_stream_create(gpu), lux_stream_destroy);
  for (const LuxCurve curve : kPairingCurves) {
    const PairingBatch batch = alternating(curve, 3);
    const Bytes expected = expected_values(batch);
    for (unsigned on_device = 0; on_device < 16; ++on_device) {
      const auto place = [&](int bit, const LuxBuffer& source) {
        const LuxMemory memory = (on_device >> bit & 1) != 0 ? LUX_MEMORY_DEVICE : LUX_MEMORY_PINNED;
        const LuxBuffer placed = lux_buffer_slice(allocate(memory, source.size + 1), 1, source.size);
        EXPECT_EQ(lux_buffer_copy(gpu, placed, source, nullptr), LUX_OK);
        return placed;
      };
      const LuxPoints g1{place(0, in_host(batch.g1)), LUX_POINTS_XY, 0},
          g2{place(1, in_host(batch.g2)), LUX_POINTS_XY, 0};
      const LuxRuns pairs{place(2, runs_of(batch.offsets).offsets), 0};
      const LuxBuffer out = place(3, in_host(Bytes(expected.size(), 2)));
      ASSERT_OK(lux_pairing(gpu, curve, g1, g2, pairs, 3, out, stream.get()));
      EXPECT_EQ(download(out), expected) << on_device;
      ASSERT_OK(lux_pairing_check(gpu, curve, g1, g2, pairs, 3, out, stream.get()));
      EXPECT_EQ(download(lux_buffer_slice(out, 0, 4)), (Bytes{1, 0, 1, expected[3]})) << on_device;
    }
  }
}

TEST_P(Pairings, ReadNoPointBeforeTheFirstOffset) {
  PairingBatch batch = alternating(LUX_CURVE_BN254, 3);
  batch.replace(batch.group1, 1, off_the_curve(batch.group1, LUX_POINTS_XY));
  batch.offsets.erase(batch.offsets.begin());
  batch.logs.erase(batch.logs.begin());
  EXPECT_EQ(verdicts(batch), (Bytes{0, 1}));
  EXPECT_EQ(values(batch), expected_values(batch));
}

TEST_P(Pairings, EmptyCallsAcceptNull) {
  ASSERT_OK(lux_pairing(gpu, LUX_CURVE_BN254, {}, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_pairing_check(gpu, LUX_CURVE_BN254, {}, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_bls12_381_pairing(gpu, nullptr, nullptr, nullptr, 0));
  Bytes value(LUX_BLS12_381_GT_BYTES, 2);
  ASSERT_OK(lux_bls12_381_pairing(gpu, nullptr, nullptr, value.data(), 0));
  EXPECT_EQ(value, PairingBatch(LUX_CURVE_BLS12_381).one());
}

TEST_P(Pairings, RefuseBadArguments) {
  const PairingBatch batch = alternating(LUX_CURVE_BN254, 2);
  const std::vector<uint64_t> falling{0, 3, 2}, too_far{0, 2, 5};
  struct Arguments {
    LuxGPU* gpu;
    LuxCurve curve;
    LuxPoints g1, g2;
    LuxRuns pairs;
  };
  const Arguments good{gpu, batch.curve, dense(batch.g1, LUX_POINTS_XY), dense(batch.g2, LUX_POINTS_XY),
                       runs_of(batch.offsets)};
  std::vector<std::pair<const char*, Arguments>> cases;
  const auto with_bad = [&](const char* name) -> Arguments& { return cases.emplace_back(name, good).second; };
  with_bad("gpu").gpu = nullptr;
  with_bad("curve").curve = LUX_CURVE_SECP256K1;
  with_bad("g1").g1.data.data = nullptr;
  with_bad("g2").g2.data.size -= 1;
  with_bad("g1.format").g1.format = LUX_POINTS_EIP2537;
  with_bad("g2.stride").g2.stride = 1;
  with_bad("pairs").pairs.each = 2;
  with_bad("pairs.offsets").pairs.offsets.size -= 1;
  with_bad("pairs.offsets[2]").pairs = runs_of(falling);
  with_bad("g1").pairs = runs_of(too_far);
  with_bad("pairs.each").pairs = {{}, SIZE_MAX / 2};
  for (const auto& [name, bad] : cases) {
    const Bytes untouched(2 * batch.value_bytes(), 2), out(untouched.size(), 2), cleared(2, 2);
    EXPECT_TRUE(refused(lux_pairing(bad.gpu, bad.curve, bad.g1, bad.g2, bad.pairs, 2, in_host(out), nullptr),
                        "lux_pairing", name));
    EXPECT_EQ(out, untouched) << name;
    EXPECT_TRUE(refused(
        lux_pairing_check(bad.gpu, bad.curve, bad.g1, bad.g2, bad.pairs, 2, in_host(cleared), nullptr),
        "lux_pairing_check", name));
    EXPECT_EQ(cleared, Bytes(2, 0)) << name;
  }
  EXPECT_TRUE(refused(try_values(batch, Bytes(2 * batch.value_bytes() - 1)), "lux_pairing", "values"));
  EXPECT_TRUE(refused(lux_pairing_check(gpu, good.curve, good.g1, good.g2, good.pairs, 2, {}, nullptr),
                      "lux_pairing_check", "verdicts"));
  EXPECT_TRUE(
      refused(lux_pairing_check(gpu, good.curve, good.g1, good.g2, good.pairs, 2, good.g2.data, nullptr),
              "lux_pairing_check", "verdicts overlaps g2"));
}

TEST_P(Pairings, TheShortCallNamesItsOwnArguments) {
  const Group &group1 = Group::of(LUX_GROUP_BLS12_381_G1), &group2 = Group::of(LUX_GROUP_BLS12_381_G2);
  Random random(1);
  const Bytes p = group1.bytes(group1.generator, LUX_POINTS_AFFINE),
              q = group2.bytes(group2.generator, LUX_POINTS_AFFINE);
  const Bytes outsider = group2.bytes(group2.random_point(random), LUX_POINTS_AFFINE);
  Bytes out(LUX_BLS12_381_GT_BYTES);
  const auto refuses = [&](const void* g1, const void* g2, void* value, size_t count, const char* text) {
    return refused(lux_bls12_381_pairing(gpu, g1, g2, value, count), "lux_bls12_381_pairing", text);
  };
  EXPECT_TRUE(refuses(nullptr, q.data(), out.data(), 1, "g1_points"));
  EXPECT_TRUE(refuses(p.data(), nullptr, out.data(), 1, "g2_points"));
  EXPECT_TRUE(refuses(p.data(), q.data(), nullptr, 1, "out"));
  EXPECT_TRUE(refuses(p.data(), q.data(), out.data(), SIZE_MAX / 100, "count"));
  EXPECT_TRUE(refuses(p.data(), outsider.data(), out.data(), 1, "g2_points[0] is outside the subgroup"));
}

}  // namespace
}  // namespace lux::test
