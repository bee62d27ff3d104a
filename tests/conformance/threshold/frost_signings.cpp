// What a FROST coordinator derives, beside the reference.
#include <algorithm>

#include "frost.hpp"
#include "support/small_stack.hpp"
#include "support/target.hpp"

namespace lux::test::frost {
namespace {

using luxgpu::bytes;

Bytes random_point(Random& random) { return encoded(times_generator(Number::random(random))); }

Signing random_signing(size_t signers, Random& random) {
  Signing signing{random_point(random), random_bytes(random, random() % 150), {}};
  const Number step = random() % 2 == 0 ? Number(3) : kOrder / (signers + 1);
  Number identifier = 0;
  for (size_t i = 0; i < signers; ++i) {
    identifier = identifier + 1 + Number::random(random) % step;
    signing.commitments.push_back(big_endian(identifier) + random_point(random) + random_point(random));
  }
  return signing;
}

std::vector<Signing> mixed_signings(size_t count) {
  Random random(count);
  std::vector<Signing> signings(count);
  for (Signing& signing : signings) {
    signing = random_signing(random() % 7, random);
    if (signing.commitments.empty()) continue;
    Bytes& some = signing.commitments[random() % signing.commitments.size()];
    switch (random() % 10) {
      case 0: corrupt(signing.group_key, random); break;
      case 1:
      case 2: corrupt(some, random); break;
      case 3: std::swap(some, signing.commitments[0]); break;
      case 4: std::copy_n(signing.commitments[0].begin(), LUX_FROST_SCALAR_BYTES, some.begin()); break;
      default: break;
    }
  }
  return signings;
}

class FrostSignings : public OnTarget {
 protected:
  void expect_values(const LuxFrostSignings& signings, size_t signers, Values expected) {
    Values found = prepared(gpu, signings, signers);
    EXPECT_EQ(lux_gpu_last_backend(gpu), backend());
    for (size_t i = 0; i < found.arrays().size(); ++i)
      EXPECT_TRUE(*found.arrays()[i] == *expected.arrays()[i]) << "array " << i;
  }

  void expect_values(const std::vector<Signing>& signings, const Values& expected) {
    const Batch batch(signings);
    expect_values(batch.view(), batch.signers.back(), expected);
  }

  LuxBuffer on_device(const LuxBuffer& host) { return upload(LUX_MEMORY_DEVICE, host.data, host.size); }
};
LUX_ON_EVERY_TARGET(FrostSignings);

TEST_P(FrostSignings, RandomAndCorruptedSignings) {
  static const std::vector<Signing> signings = mixed_signings(long_tests() ? 20'000 : 1000);
  static const Values expected = reference_values(signings);
  const size_t valid = std::ranges::count(expected.verdicts, 1);
  ASSERT_TRUE(valid > signings.size() / 3 && valid < signings.size() * 3 / 4) << valid;
  expect_values(signings, expected);
  for (size_t i = 0; i < 30; ++i) expect_values({signings[i]}, reference_values({signings[i]}));
}

TEST_P(FrostSignings, IdentifiersLieBetweenZeroAndTheOrder) {
  Random random(3);
  std::vector<Signing> signings;
  for (const auto& [first, second] : {std::pair<Number, Number>{1, kOrder - 1},
                                      {0, 1},
                                      {1, kOrder},
                                      {1, kOrder + 1},
                                      {1, kOrder + 2},
                                      {2, 2},
                                      {2, 1}}) {
    Signing& signing = signings.emplace_back(random_signing(2, random));
    first.to_big_endian(std::span(signing.commitments[0]).first(LUX_FROST_SCALAR_BYTES));
    second.to_big_endian(std::span(signing.commitments[1]).first(LUX_FROST_SCALAR_BYTES));
  }
  const Values expected = reference_values(signings);
  ASSERT_EQ(expected.verdicts, (Bytes{1, 0, 0, 0, 0, 0, 0}));
  expect_values(signings, expected);
}

TEST_P(FrostSignings, ManySignersAndALongMessageOnASmallStack) {
  Random random(4);
  std::vector signings{random_signing(2, random), random_signing(150, random), random_signing(1, random)};
  signings[2].message = random_bytes(random, 300'000);
  run_on_small_stack([&] { expect_values(signings, reference_values(signings)); });
}

// WebGPU takes 256 signers of a signing in a launch. The last signing has its fault in the first launch.
TEST_P(FrostSignings, SignersThatEndAroundALaunch) {
  static const std::vector<Signing> signings = [] {
    Random random(9);
    std::vector<Signing> made;
    for (const size_t signers : {256, 2, 257, 513, 258}) made.push_back(random_signing(signers, random));
    made.back().commitments[5][LUX_FROST_SCALAR_BYTES] = 4;
    return made;
  }();
  static const Values expected = reference_values(signings);
  ASSERT_EQ(expected.verdicts, (Bytes{1, 1, 1, 1, 0}));
  expect_values(signings, expected);
}

// Their points take more than WebGPU's default binding.
TEST_P(FrostSignings, AMillionSigners) {
  if (backend() == LUX_BACKEND_CPU || on_lavapipe()) GTEST_SKIP() << "it takes minutes without a GPU";
  Random random(10);
  std::vector<Signing> signings{random_signing(8, random), random_signing(7, random),
                                random_signing(5, random)};
  Values once = reference_values(signings), expected;
  for (size_t copy = 0; copy < (size_t{1} << 20) / 20; ++copy) {
    for (size_t i = 0; copy != 0 && i < 3; ++i) signings.push_back(signings[i]);
    for (size_t i = 0; i < once.arrays().size(); ++i) {
      Bytes& array = *expected.arrays()[i];
      array.insert(array.end(), once.arrays()[i]->begin(), once.arrays()[i]->end());
    }
  }
  expect_values(signings, expected);
}

TEST_P(FrostSignings, OneKeyAndRunsOfOneLength) {
  Random random(5);
  std::vector<Signing> signings(20);
  for (Signing& signing : signings) {
    signing = random_signing(3, random);
    signing.group_key = signings[0].group_key;
    signing.message.clear();
  }
  const Batch batch(signings);
  expect_values({20, bytes(signings[0].group_key), 1, {}, bytes(batch.commitments), {{}, 3}}, 60,
                reference_values(signings));
}

TEST_P(FrostSignings, InDeviceMemoryFromAnOffsetAndWithValuesLeftOut) {
  const std::vector<Signing> signings = mixed_signings(30);
  const Batch batch(signings);
  Values expected = reference_values(signings);
  LuxFrostSignings given = batch.view();
  given.count = given.key_count = 20;
  const auto from_tenth = [&](const LuxBuffer& all, size_t each) {
    return lux_buffer_slice(on_device(all), 10 * each, all.size - 10 * each);
  };
  given.group_keys = from_tenth(given.group_keys, LUX_FROST_POINT_BYTES);
  given.messages = {on_device(given.messages.data), {from_tenth(given.messages.runs.offsets, 8), 0}};
  given.commitments = on_device(given.commitments);
  given.signers.offsets = from_tenth(given.signers.offsets, 8);
  LuxFrostValues values{};
  values.share_challenges = on_device(bytes(Bytes(expected.share_challenges.size())));
  const LuxBuffer verdicts = allocate(LUX_MEMORY_DEVICE, 20);
  ASSERT_OK(lux_frost_prepare(gpu, &given, &values, verdicts, nullptr));
  std::fill_n(expected.share_challenges.begin(), batch.signers[10] * LUX_FROST_SCALAR_BYTES, 0);
  EXPECT_EQ(download(values.share_challenges), expected.share_challenges);
  EXPECT_EQ(download(verdicts), Bytes(expected.verdicts.begin() + 10, expected.verdicts.end()));
}

// Signings with no signer cost little, and push the others into a later piece.
TEST_P(FrostSignings, ABatchOfSeveralPieces) {
  if ((backend() == LUX_BACKEND_CPU || on_lavapipe()) && !long_tests())
    GTEST_SKIP() << "it is among the long tests on a CPU";
  Random random(6);
  std::vector signings{random_signing(3, random), random_signing(2, random)};
  signings[1].group_key = signings[0].group_key;
  for (Signing& signing : signings) signing.message.clear();
  const Batch batch(signings);
  const size_t count = (size_t{1} << 20) + 5;
  std::vector<uint64_t> offsets(count + 1, 3);
  offsets.front() = 0;
  offsets.back() = 5;
  const Values found = prepared(
      gpu, {count, bytes(batch.group_keys), 1, {}, bytes(batch.commitments), {bytes(offsets), 0}}, 5);
  const Values expected = reference_values(signings);
  EXPECT_EQ(std::ranges::count(found.verdicts, 1), 2);
  EXPECT_EQ(found.share_challenges, expected.share_challenges);
  EXPECT_EQ(item(found.challenges, 0) + item(found.challenges, count - 1), expected.challenges);
}

TEST_P(FrostSignings, AggregationSumsEachRun) {
  Random random(7);
  constexpr size_t kCount = 20'000;
  const Bytes commitments = random_bytes(random, kCount * LUX_FROST_POINT_BYTES);
  Bytes shares, expected;
  std::vector<uint64_t> offsets{0};
  for (size_t i = 0; i < kCount; ++i) {
    Number total = 0;
    const size_t signers = random() % 4, bad = random() % 20;
    for (size_t signer = 0; signer < signers; ++signer) {
      const Number share = signer == bad ? kOrder : Number::random(random) % kOrder;
      shares = std::move(shares) + big_endian(share);
      total = total + share;
    }
    offsets.push_back(offsets.back() + signers);
    expected = std::move(expected) +
               (signers == 0 || bad < signers
                    ? Bytes(LUX_FROST_SIGNATURE_BYTES)
                    : item(commitments, i, LUX_FROST_POINT_BYTES) + big_endian(total % kOrder));
  }
  for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
    const LuxBuffer signatures = allocate(memory, expected.size());
    ASSERT_OK(lux_frost_aggregate(gpu, bytes(commitments), upload(memory, shares.data(), shares.size()),
                                  {bytes(offsets), 0}, kCount, signatures, nullptr));
    EXPECT_TRUE(download(signatures) == expected);
  }
}

TEST_P(FrostSignings, RefusesBadArguments) {
  Random random(8);
  const Batch batch({random_signing(2, random), random_signing(2, random)});
  Bytes room(200, 9);
  const auto expect_refused = [&](const char* argument,
                                  const std::function<void(LuxFrostSignings&, LuxFrostValues&)>& spoil) {
    LuxFrostSignings signings = batch.view();
    LuxFrostValues values{};
    values.challenges = bytes(room);
    Bytes verdicts(3, 1);
    spoil(signings, values);
    EXPECT_TRUE(refused(lux_frost_prepare(gpu, &signings, &values, bytes(verdicts), nullptr),
                        "lux_frost_prepare", argument));
    EXPECT_EQ(verdicts, (Bytes{0, 0, 1}));
  };
  expect_refused("key_count", [](auto& signings, auto&) { signings.key_count = 3; });
  expect_refused("group_keys", [](auto& signings, auto&) { --signings.group_keys.size; });
  expect_refused("messages", [](auto& signings, auto&) { --signings.messages.data.size; });
  expect_refused("commitments", [](auto& signings, auto&) { --signings.commitments.size; });
  expect_refused("signers", [](auto& signings, auto&) { signings.signers = {{}, SIZE_MAX / 8}; });
  expect_refused("bound_commitments", [&](auto&, auto& values) { values.bound_commitments = bytes(room); });
  expect_refused("overlaps", [&](auto&, auto& values) { values.binding_factors = bytes(room); });
  expect_refused("overlaps", [](auto& signings, auto& values) { values.challenges = signings.commitments; });
  EXPECT_TRUE(
      refused(lux_frost_prepare(gpu, nullptr, nullptr, {}, nullptr), "lux_frost_prepare", "signings"));
  const LuxFrostSignings empty{};
  ASSERT_OK(lux_frost_prepare(gpu, &empty, nullptr, {}, nullptr));

  const LuxBuffer in = bytes(batch.commitments);
  EXPECT_TRUE(refused(lux_frost_aggregate(gpu, in, in, {{}, 7}, 2, bytes(room), nullptr),
                      "lux_frost_aggregate", "shares"));
  EXPECT_TRUE(refused(lux_frost_aggregate(gpu, bytes(room), in, {{}, 1}, 2, bytes(room), nullptr),
                      "lux_frost_aggregate", "overlaps"));
  ASSERT_OK(lux_frost_aggregate(gpu, {}, {}, {}, 0, {}, nullptr));
  EXPECT_EQ(room, Bytes(200, 9));
}

}  // namespace
}  // namespace lux::test::frost
