// Messages, tags and batches of every shape, against blst.
#include <numeric>

#include "fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test::to_curve {
namespace {

constexpr std::string_view kTag = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

TEST_P(HashToCurve, AgreesWithBlstAtEveryLength) {
  std::vector<size_t> lengths(long_tests() ? 5000 : 150);
  std::iota(lengths.begin(), lengths.end(), 0);
  for (const Suite suite : kSuites) EXPECT_TRUE(agrees(suite, kTag, Batch::of_lengths(lengths)));
}

TEST_P(HashToCurve, AgreesWithBlstAtEveryTagSize) {
  Random random(1);
  const Bytes bytes = random_bytes(random, 70'000);
  const std::string tag(bytes.begin(), bytes.end());
  for (size_t size = 1; size <= 260; size += sized(1, 7)) {
    EXPECT_TRUE(agrees({kG1, size % 2 == 0}, tag.substr(0, size), Batch::of_lengths({32, size % 67})));
  }
  for (const Suite suite : kSuites) {
    for (const size_t size : {size_t{255}, size_t{256}, tag.size()})
      EXPECT_TRUE(agrees(suite, tag.substr(0, size), Batch::of_lengths({0, 100})));
  }
}

// They take different ways through lanes and teams.
TEST_P(HashToCurve, AgreesWithBlstAtEverySmallCount) {
  for (const size_t threads : {1, 0}) {
    ASSERT_OK(lux_cpu_set_max_threads(threads));
    for (const Suite suite : kSuites) {
      for (const size_t count : {1, 2, 3, 4, 5, 7, 8, 9, 10, 17})
        EXPECT_TRUE(agrees(suite, kTag, Batch::of_lengths(std::vector<size_t>(count, 32))));
    }
  }
}

TEST_P(HashToCurve, TakesVeryLongMessagesAmongShortOnes) {
  const Batch batch =
      Batch::of_lengths({3, 0, sized(9'000'001, 900'001), 0, 32, 70'000, sized(2'100'000, 210'000), 1, 0});
  EXPECT_TRUE(agrees({kG2, true}, kTag, batch));
}

// A GPU may take it in parts, whose ends then fall in the message, the tag and the padding.
TEST_P(HashToCurve, TakesALongMessageAlone) {
  for (const size_t less : {0, 1, 30, 50, 56, 512})
    EXPECT_TRUE(agrees({kG1, false}, kTag, Batch::of_lengths({65'536 - less})));
}

TEST_P(HashToCurve, TakesOneLengthForAllAndNoDataForEmptyMessages) {
  for (const size_t each : {0, 1, 32, 201}) {
    const Batch batch = Batch::of_lengths(std::vector<size_t>(5, each));
    EXPECT_TRUE(same_points(
        kG2, hash({kG2, true}, kTag, {each == 0 ? LuxBuffer{} : whole(batch.data), {{}, each}}, 5),
        expected_hashes({kG2, true}, kTag, batch)));
  }
}

TEST_P(HashToCurve, TakesEveryMemoryAndOffsetsThatStartLate) {
  Batch batch = Batch::of_lengths({7, 0, 130, 32, 64, 5});
  batch.offsets.erase(batch.offsets.begin());
  const Bytes expected = expected_hashes({kG2, true}, kTag, batch);
  const auto in = [&](LuxMemory memory, const LuxBuffer& host) {
    return upload(memory, host.data, host.size);
  };
  LuxStream* stream = lux_stream_create(gpu);
  for (const LuxMemory data : {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE}) {
    for (const LuxMemory offsets : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
      for (const LuxMemory memory : {LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE}) {
        const LuxBuffer out = lux_buffer_slice(allocate(memory, expected.size() + 1), 1, expected.size());
        ASSERT_OK(lux_hash_to_curve(gpu, kG2, kTag.data(), kTag.size(),
                                    {in(data, whole(batch.data)), {in(offsets, whole(batch.offsets)), 0}},
                                    batch.count(), {out, LUX_POINTS_XY, 0}, stream));
        EXPECT_TRUE(same_points(kG2, download(out, stream), expected));
      }
    }
  }
  lux_stream_destroy(stream);
}

TEST_P(HashToCurve, WritesEveryFormatWithAStride) {
  const Batch batch = Batch::of_lengths({1, 2, 3});
  for (const LuxGroup group : {kG1, kG2}) {
    const Bytes points = expected_hashes({group, true}, kTag, batch);
    for (const LuxPointFormat format :
         {LUX_POINTS_AFFINE, LUX_POINTS_XY, LUX_POINTS_JACOBIAN, LUX_POINTS_ZCASH_COMPRESSED,
          LUX_POINTS_ZCASH_UNCOMPRESSED, LUX_POINTS_EIP2537}) {
      const size_t stride = lux_point_bytes(group, format) + 3;
      Bytes found(3 * stride, 0xA5), expected(3 * stride, 0xA5);
      ASSERT_OK(lux_points_convert(gpu, group, {whole(points), LUX_POINTS_XY, 0}, 3, 0,
                                   {whole(expected), format, stride}, {}, nullptr));
      ASSERT_OK(lux_hash_to_curve(gpu, group, kTag.data(), kTag.size(), batch.strings(), 3,
                                  {whole(found), format, stride}, nullptr));
      EXPECT_EQ(found, expected) << format;
    }
  }
}

// On a GPU, and in the long form, it has several pieces.
TEST_P(HashToCurve, TakesALargeBatch) {
  constexpr size_t kDistinct = 101, kLength = 32;
  const size_t count = on_gpu() || long_tests() ? 280'001 : sized(1'001, 203);
  const Batch distinct = Batch::of_lengths(std::vector<size_t>(kDistinct, kLength));
  Batch batch{repeated(distinct.data, count * kLength)};
  while (batch.count() < count) batch.offsets.push_back(batch.offsets.back() + kLength);
  for (const LuxGroup group : {kG1, kG2}) {
    const Suite suite{group, group == kG2};
    const Bytes expected =
        repeated(expected_hashes(suite, kTag, distinct), count * lux_point_bytes(group, LUX_POINTS_XY));
    const LuxStrings messages = group == kG1 ? batch.strings() : LuxStrings{whole(batch.data), {{}, kLength}};
    EXPECT_TRUE(same_points(group, hash(suite, kTag, messages, count), expected));
  }
}

TEST_P(HashToCurve, RunsOnASmallStack) {
  run_on_small_stack([&] {
    for (const size_t count : {1, 8})
      EXPECT_TRUE(agrees({kG2, true}, kTag, Batch::of_lengths(std::vector<size_t>(count, 32))));
  });
}

}  // namespace
}  // namespace lux::test::to_curve
