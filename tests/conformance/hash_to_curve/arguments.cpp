#include "fixture.hpp"

namespace lux::test::to_curve {
namespace {

TEST_P(HashToCurve, AcceptsAnEmptyBatch) {
  for (const Suite suite : kSuites) {
    ASSERT_OK(suite.call()(gpu, suite.group, nullptr, 0, {}, 0, {}, nullptr));
    ASSERT_OK(lux_map_to_curve(gpu, suite.group, {}, 0, {}, {}, nullptr));
  }
}

TEST_P(HashToCurve, HashingRefusesBadArgumentsAndWritesNothing) {
  const Batch batch = Batch::of_lengths({3, 5});
  const LuxStrings messages = batch.strings();
  Bytes bytes(size_t{2} * 192, 0xA5);
  const LuxPoints out{whole(bytes), LUX_POINTS_XY, 0};
  const std::vector<uint64_t> decreasing{0, 5, 3}, too_far{0, 3, 9};
  for (const bool random_oracle : {true, false}) {
    const auto call = Suite{kG2, random_oracle}.call();
    const auto expect = [&](LuxError status, const char* argument) {
      EXPECT_TRUE(refused(status, random_oracle ? "lux_hash_to_curve" : "lux_encode_to_curve", argument));
    };
    EXPECT_EQ(call(nullptr, kG2, "tag", 3, messages, 2, out, nullptr), LUX_ERROR_INVALID_ARGUMENT);
    expect(call(gpu, LUX_GROUP_BN254_G2, "tag", 3, messages, 2, out, nullptr), "group");
    expect(call(gpu, kG2, "tag", 0, messages, 2, out, nullptr), "tag");
    expect(call(gpu, kG2, nullptr, 3, messages, 2, out, nullptr), "tag");
    expect(call(gpu, kG2, "tag", SIZE_MAX, messages, 2, out, nullptr), "tag_size");
    expect(call(gpu, kG2, "tag", 3, {{}, messages.runs}, 2, out, nullptr), "messages.data");
    expect(call(gpu, kG2, "tag", 3, {messages.data, {{}, 5}}, 2, out, nullptr), "messages.data");
    expect(call(gpu, kG2, "tag", 3, {messages.data, {{}, SIZE_MAX}}, 2, out, nullptr), "messages.runs.each");
    expect(call(gpu, kG2, "tag", 3, {messages.data, {whole(too_far), 0}}, 2, out, nullptr), "messages.data");
    expect(call(gpu, kG2, "tag", 3, {messages.data, {whole(decreasing), 0}}, 2, out, nullptr),
           "messages.runs.offsets[2]");
    expect(call(gpu, kG2, "tag", 3, {out.data, {{}, 1}}, 2, out, nullptr), "overlaps");
    expect(call(gpu, kG2, "tag", 3, messages, 2, {out.data, LUX_POINTS_JACOBIAN, 0}, nullptr), "out");
    expect(call(gpu, kG2, "tag", 3, messages, 2, {out.data, LUX_POINTS_EIP196, 0}, nullptr), "out.format");
    expect(call(gpu, kG2, "tag", 3, messages, SIZE_MAX, out, nullptr), "count");
  }
  EXPECT_EQ(bytes, Bytes(bytes.size(), 0xA5));
}

TEST_P(HashToCurve, MappingRefusesBadArgumentsAndClearsItsVerdicts) {
  const Bytes elements = random_elements(kG1, 2);
  Bytes bytes(size_t{2} * 96, 0xA5);
  const LuxPoints out{whole(bytes), LUX_POINTS_XY, 0};
  const auto expect = [&](LuxGroup group, const LuxBuffer& in, const LuxPoints& to, const char* argument) {
    Bytes verdicts(2, 1);
    EXPECT_TRUE(refused(lux_map_to_curve(gpu, group, in, 2, to, whole(verdicts), nullptr), "lux_map_to_curve",
                        argument));
    EXPECT_EQ(verdicts, Bytes(2));
  };
  expect(LUX_GROUP_SECP256K1, whole(elements), out, "group");
  expect(kG1, {}, out, "elements");
  expect(kG2, whole(elements), out, "elements");
  expect(kG1, whole(elements), {out.data, LUX_POINTS_AFFINE, 0}, "out");
  expect(kG1, out.data, out, "overlaps");
  EXPECT_TRUE(refused(lux_map_to_curve(gpu, kG1, whole(elements), 2, out, whole(Bytes(1)), nullptr),
                      "lux_map_to_curve", "verdicts"));
  EXPECT_EQ(bytes, Bytes(bytes.size(), 0xA5));
}

}  // namespace
}  // namespace lux::test::to_curve
