// Batches of every shape, against the reference hashes. Static ones are hashed by the reference only once.
#include <numeric>

#include "conformance/hash/fixture.hpp"

namespace lux::test {
namespace {

constexpr size_t kKiB = 1024, kMiB = kKiB * kKiB;

TEST_P(Hashes, EveryLengthToTwoChunks) {
  Lengths lengths(2 * kKiB + 70);
  std::iota(lengths.begin(), lengths.end(), 0);
  static const Messages messages(lengths);
  expect_right_everywhere(messages);
}

TEST_P(Hashes, OneLengthAroundEachBoundary) {
  for (const size_t length : {0,   1,   31,  32,  55,   56,   63,   64,   65,   119,  120,  128,   135,
                              136, 137, 271, 272, 1023, 1024, 1025, 2048, 2049, 3072, 5000, 16385, 65537}) {
    for (const size_t count : {1, 2, 17, 130}) {
      if (count * length < 2 * kMiB) expect_right_everywhere(Messages(Lengths(count, length)));
    }
  }
}

TEST_P(Hashes, EveryCountAroundTheLanes) {
  for (size_t count = 1; count <= 35; ++count) expect_right_everywhere(Messages(mixed_lengths(count, 12)));
  for (const size_t count : {255, 256, 257, 511, 512, 513})
    expect_right_everywhere(Messages(mixed_lengths(count, 9)));
}

TEST_P(Hashes, MixedLengthsOnAnyNumberOfThreads) {
  const size_t scale = long_tests() ? 30 : 1;
  static const Messages small(mixed_lengths(100'000 * scale, 8)), medium(mixed_lengths(3000 * scale, 15)),
      large(mixed_lengths(200 * scale, 20));
  for (const int threads : {1, 5}) {
    ASSERT_OK(lux_cpu_set_max_threads(threads));
    for (const Messages* messages : {&small, &medium, &large}) expect_right_everywhere(*messages);
  }
  for (const LuxHash hash : {LUX_HASH_KECCAK256, LUX_HASH_BLAKE3}) {
    EXPECT_TRUE(right(hash, small, hash_by_lengths(hash, small)));
  }
}

// WebGPU sorts them in runs of 2,048.
TEST_P(Hashes, MixedLengthsAroundASortedRun) {
  for (const size_t count : {2047, 2048, 2049, 4500})
    expect_right_everywhere(Messages(mixed_lengths(count, 9)));
}

TEST_P(Hashes, OneOddLengthAtTheEndOfManyEqualOnes) {
  Lengths lengths(300'000, 32);
  lengths.back() = 33;
  static const Messages messages(lengths);
  EXPECT_TRUE(right(LUX_HASH_BLAKE3, messages, hash_by_lengths(LUX_HASH_BLAKE3, messages)));
}

TEST_P(Hashes, Blake3TreesOfEveryShape) {
  Lengths lengths;
  for (size_t chunks = 2; chunks <= 70; ++chunks) lengths.push_back(chunks * kKiB - chunks % 2 * 1023);
  for (const size_t chunks : {128, 192, 256, 272, 512, 4096}) {
    lengths.insert(lengths.end(), {chunks * kKiB - 1, chunks * kKiB, chunks * kKiB + 1});
  }
  static const Messages messages(lengths);
  for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
    EXPECT_TRUE(right(LUX_HASH_BLAKE3, messages, hash_in(memory, LUX_HASH_BLAKE3, messages)));
  }
}

// WebGPU takes a message 272 KiB further in each launch.
TEST_P(Hashes, MessagesAroundWholeLaunches) {
  constexpr size_t kSlice = 272 * kKiB;
  static const Messages mixed(
      {kSlice - 9, kSlice - 1, kSlice, 0, kSlice + 1, kSlice + 1, 7, 2 * kSlice, 3 * kSlice - 8}),
      equal(Lengths(3, kSlice + 5));
  expect_right_everywhere(mixed);
  expect_right_everywhere(equal);
}

// WebGPU's default limit is 128 MiB.
TEST_P(Hashes, ResidentMessagesPastABinding) {
  if (!on_wgpu()) GTEST_SKIP() << "only WebGPU has bindings";
  const Messages giant({5, 128 * kMiB + 1, 3000}), many(Lengths(2100, 64 * kKiB + 1));
  for (const LuxHash hash : kHashes) EXPECT_TRUE(right(hash, giant, hash_in(LUX_MEMORY_DEVICE, hash, giant)));
  EXPECT_TRUE(right(LUX_HASH_SHA256, many, hash_in(LUX_MEMORY_DEVICE, LUX_HASH_SHA256, many)));
}

TEST_P(Hashes, OneHugeMessageAmongSmallOnes) {
  Lengths lengths = mixed_lengths(2000, 11);
  lengths[777] = 100'000'000;
  static const Messages messages(lengths);
  for (const LuxHash hash : kHashes)
    EXPECT_TRUE(right(hash, messages, hash_in(LUX_MEMORY_HOST, hash, messages)));
}

// A GPU takes 256 MiB of a batch at a time.
TEST_P(Hashes, MessagesLongerThanAPiece) {
  if (!long_tests()) GTEST_SKIP() << "LUX_LONG_TESTS is not set";
  static const Messages messages({100, 70 * kKiB, 256 * kMiB + 3, 5, 0});
  for (const LuxHash hash : kHashes)
    EXPECT_TRUE(right(hash, messages, hash_in(LUX_MEMORY_HOST, hash, messages)));
}

TEST_P(Hashes, Sha256CountsBitsInTwoWords) {
  if (!long_tests()) GTEST_SKIP() << "LUX_LONG_TESTS is not set";
  const Messages messages({512 * kMiB + 3});
  EXPECT_TRUE(right(LUX_HASH_SHA256, messages, hash_in(LUX_MEMORY_HOST, LUX_HASH_SHA256, messages)));
}

}  // namespace
}  // namespace lux::test
