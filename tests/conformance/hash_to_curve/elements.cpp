// The maps' exceptional and bad elements.
#include "fixture.hpp"
#include "support/group.hpp"

namespace lux::test::to_curve {
namespace {

const Number& prime() { return Group::of(kG1).prime; }

Bytes integers(const std::vector<Number>& values) {
  Bytes bytes(values.size() * LUX_MAP_INTEGER_BYTES);
  for (size_t i = 0; i < values.size(); ++i)
    values[i].to_big_endian({&bytes[i * LUX_MAP_INTEGER_BYTES], LUX_MAP_INTEGER_BYTES});
  return bytes;
}

// Their maps lie in the kernel of G1's isogeny, by the first candidate for x and by the second.
std::vector<Number> into_the_kernel() {
  return {Number::hex("0a2605e5991fcf3e63728a7a1468d79bacaa5f23f3816aad"
                      "cd38efdd330c6d4f5bbf450f92156e0e23e16e3252bcd042"),
          Number::hex("0a3bf00221e169b850c5268c3d1edd576732060760bc0c00"
                      "ed0311dee8588b18130822d3027f8d142802d784ea194fca"),
          Number::hex("0ec1d2551f80abe70136a7f42e52133ebddf9b619a88147a"
                      "e422a98e57581f2b0961dc019c74599f12a1b5513649a2e8"),
          Number::hex("10683009c00edc5676a3d43b8b5ae8a68e75a32954f6a502"
                      "e6acc1c11ed49bcaa7c843871e887ce9839920c2ff0f732f")};
}

std::vector<Number> exceptional(LuxGroup group) {
  const Number last = prime() - 1;
  if (group == kG1) {
    // With Z u^2 = -1 the first candidate has no denominator, as for 0.
    const Number pole = (prime() - 11).inverse(prime()).root(prime()).value_or(0);
    EXPECT_EQ((pole * pole * 11 + 1) % prime(), 0);
    std::vector<Number> values = into_the_kernel();
    values.insert(values.end(), {0, 1, 2, last, pole, prime() - pole});
    return values;
  }
  // On the isogenous curve, the first two have a y with no real part, and the next two a real y.
  return {Number::hex("16698602d596f4b9f6f25c69b16dbaff279ae922bc3a321e"
                      "28409a79f072eab6427f1de3f19c5a2eafe49c07bec248cc"),
          Number::hex("0fe74da36e35b1371e2ac673f61a84665122b785afe8a5aa"
                      "d0fd9b4f604f086528637a4baed1aecedfd67c0df95e9426"),
          Number::hex("03864fe7559f6b072ee7c927205ec878446382f9d00d5b96"
                      "27e3ef7ac09c5fbf5f3e8de7af508728359725f67e0441fe"),
          Number::hex("147a1566c9afe273952d04dd343ef764f8ca1772b32d8a94"
                      "f528676746f8add0fd1db69b3d3098ca1723b429f00288bc"),
          Number::hex("0fb0a2deb355767e1e556d53c21e1fbfee0ff774210befd9"
                      "71ace38ff9811ac29a1216965c4bf81804fa1c51c5d47da0"),
          Number::hex("10fac7b46d4da21987b0205cc84c75bb498ba8e93bcb659c"
                      "d82fbe6040c933f8e2d6adbf1e39a6582179e66032d1de0e"),
          Number::hex("04bc3c1b99b0690b9c8f754bcbbcb71409e4867720ad1f84"
                      "cfc5f933404e0ee339bc4d571152dbe882de29369b2ba173"),
          Number::hex("0dbd2c335b3c328ccdb42a5e6ef0ad55d3397b5e7c5b9c9d"
                      "6ea1b9a1bd301d9d5222cd91806af2a464396ebc3b51a48f"),
          // clang-format off
          0, 0,  0, 1,  0, 2,  0, last,  1, 0,  2, 0,  2, 1,  last, 0,  last, last};
  // clang-format on
}

TEST_P(HashToCurve, MapsExceptionalElementsAloneAndAmongOthers) {
  for (const LuxGroup group : {kG1, kG2}) {
    Bytes elements = integers(exceptional(group));
    for (size_t at = 0; at < elements.size(); at += element_bytes(group)) {
      const Bytes alone(&elements[at], &elements[at] + element_bytes(group));
      EXPECT_TRUE(same_points(group, map(group, alone), expected_maps(group, alone))) << to_hex(alone);
    }
    const Bytes others = random_elements(group, long_tests() ? 20'000 : 51);
    elements.insert(elements.end(), others.begin(), others.end());
    const size_t times = on_gpu() && !long_tests() ? 400 : 1;
    const Bytes expected = expected_maps(group, elements);
    EXPECT_TRUE(same_points(group, map(group, repeated(elements, times * elements.size())),
                            repeated(expected, times * expected.size())));
  }
}

TEST_P(HashToCurve, MapsTheIsogenysKernelToInfinity) {
  EXPECT_EQ(map(kG1, integers(into_the_kernel()), LUX_POINTS_EIP2537), Bytes(size_t{4} * 128));
}

TEST_P(HashToCurve, ABadElementSpoilsOnlyItsOwnPoint) {
  const std::vector<Number> bad{prime(), prime() + 1, Number::power_of_two(384),
                                Number::power_of_two(511) + 5};
  for (const LuxGroup group : {kG1, kG2}) {
    constexpr size_t kCount = 14;
    const size_t size = lux_point_bytes(group, LUX_POINTS_XY),
                 parts = element_bytes(group) / LUX_MAP_INTEGER_BYTES;
    Bytes elements = random_elements(group, kCount), expected = expected_maps(group, elements),
          good(kCount, 1);
    for (size_t i = 0; i < bad.size(); ++i) {
      const size_t item = 4 + 3 * i;
      bad[i].to_big_endian(
          {&elements[(item * parts + i % parts) * LUX_MAP_INTEGER_BYTES], LUX_MAP_INTEGER_BYTES});
      std::fill_n(&expected[item * size], size, 0xFF);
      good[item] = 0;
    }
    for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
      const LuxBuffer in = upload(memory, elements.data(), elements.size()),
                      verdicts = allocate(memory, kCount);
      const LuxPoints out{allocate(memory, expected.size()), LUX_POINTS_XY, 0};
      ASSERT_OK(lux_map_to_curve(gpu, group, in, kCount, out, verdicts, nullptr));
      EXPECT_EQ(download(verdicts), good);
      EXPECT_TRUE(same_points(group, download(out.data), expected));
      EXPECT_TRUE(refused(lux_map_to_curve(gpu, group, in, kCount, out, {}, nullptr), "lux_map_to_curve",
                          "elements[4]"));
    }
  }
}

TEST_P(HashToCurve, NamesABadElementInALaterPiece) {
  if (!on_gpu() && !long_tests()) GTEST_SKIP() << "without a GPU this is a long test";
  constexpr size_t kCount = 270'000;
  Bytes elements = repeated(random_elements(kG1, 7), kCount * element_bytes(kG1)), good(kCount, 1);
  elements[269'000 * element_bytes(kG1)] = 1;
  good[269'000] = 0;
  const Bytes points(kCount * 96), verdicts(kCount);
  const LuxPoints out{whole(points), LUX_POINTS_XY, 0};
  EXPECT_TRUE(refused(lux_map_to_curve(gpu, kG1, whole(elements), kCount, out, {}, nullptr),
                      "lux_map_to_curve", "elements[269000]"));
  ASSERT_OK(lux_map_to_curve(gpu, kG1, whole(elements), kCount, out, whole(verdicts), nullptr));
  EXPECT_TRUE(verdicts == good);
}

}  // namespace
}  // namespace lux::test::to_curve
