// The table of keys, and the calls that name signers.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "fixture.hpp"
#include "support/fork.hpp"

namespace lux::test::bls {
namespace {

// Keys 0 and 1 are opposite, and 2 equals 0.
struct Validators {
  explicit Validators(size_t count) {
    Random random(3);
    secrets = {77, -77, 77};
    while (secrets.size() < count) secrets.push_back(random_secret(random));
    for (const Secret secret : secrets) keys.push_back(key_of(secret));
  }

  Secret sum(const Indices& signers) const {
    Secret total = 0;
    for (const uint32_t index : signers) total += index < secrets.size() ? secrets[index] : 0;
    return total;
  }

  Indices draw(size_t count, Random& random) const {
    Indices signers(count);
    for (uint32_t& index : signers) index = 3 + random() % (secrets.size() - 3);
    return signers;
  }

  std::vector<Secret> secrets;
  std::vector<Bytes> keys;
};

// The first three are bad, and the next two sum to infinity.
std::vector<Indices> odd_committees(const Validators& validators) {
  Random random(4);
  Indices long_and_past = validators.draw(300, random);
  long_and_past[211] = UINT32_MAX;
  std::vector<Indices> all{{},
                           {3, static_cast<uint32_t>(validators.keys.size())},
                           long_and_past,
                           {0, 1},
                           {0, 2, 1, 1},
                           {0, 2},
                           {0, 1, 5},
                           {0, 1, 0, 1, 2, 0},
                           Indices(1000, 4)};
  for (const size_t length : {1, 2, 7, 8, 9, 63, 64, 65, 500, 1, 4097, 33'000}) {
    all.push_back(validators.draw(length, random));
  }
  return all;
}

TEST_P(Bls, SumsOfKeys) {
  const Validators validators(50);
  const Table table = make_table(validators.keys);
  const std::vector<Indices> committees = odd_committees(validators);
  const Sums sums = aggregate_keys(table, committees);
  for (size_t i = 0; i < committees.size(); ++i) {
    const Bytes expected = i < 3 ? Bytes(48, 0xFF) : key_of(validators.sum(committees[i]));
    EXPECT_EQ(sums.verdicts[i], i >= 3) << i;
    EXPECT_EQ(sums.points[i], expected) << i;
    EXPECT_EQ(aggregate_keys(table, {committees[i]}).points[0], expected) << i;
  }
  EXPECT_EQ(aggregate_keys(make_table(), {{0}, {}}).verdicts, Bytes(2, 0));
}

TEST_P(Bls, SumsOfKeysInSeveralPieces) {
  if (!on_gpu() && !long_tests()) GTEST_SKIP() << "a long test without a GPU";
  const Validators validators(50);
  Random random(5);
  std::vector<Indices> committees;
  for (const size_t length : {3'000'000, 5, 2'000'000, 4'200'000, 1}) {
    committees.push_back(validators.draw(length, random));
  }
  const Sums sums = aggregate_keys(make_table(validators.keys), committees);
  for (size_t i = 0; i < committees.size(); ++i)
    EXPECT_EQ(sums.points[i], key_of(validators.sum(committees[i])));
}

// WebGPU promises bindings of only 128 MiB, which end near key 1,398,100.
TEST_P(Bls, SumsOfKeysFromBothEndsOfALargeTable) {
  if (!on_gpu() && !long_tests()) GTEST_SKIP() << "a long test without a GPU";
  constexpr uint32_t kKeys = 1'500'000, kDistinct = 47;
  const Validators validators(kDistinct);
  std::vector<Bytes> keys(kKeys);
  for (uint32_t i = 0; i < kKeys; ++i) keys[i] = validators.keys[i % kDistinct];
  std::vector<Indices> committees{{kKeys, 5}, {5, kKeys}, {}, {kKeys - 1, 5, kKeys - 2, 6}, {kKeys - 1}, {7}};
  for (uint32_t index = 1'398'090; index < 1'398'110; ++index) committees.push_back({index, index + 1, 9});
  const Sums sums = aggregate_keys(make_table(keys), committees);
  for (size_t i = 0; i < committees.size(); ++i) {
    for (uint32_t& index : committees[i]) index %= kDistinct;
    EXPECT_EQ(sums.verdicts[i], i >= 3) << i;
    EXPECT_EQ(sums.points[i], i < 3 ? Bytes(48, 0xFF) : key_of(validators.sum(committees[i]))) << i;
  }
}

// Each signature is right for the signers that exist, so only the rules make the first five false.
TEST_P(Bls, FastAggregateVerification) {
  const Validators validators(50);
  const Table table = make_table(validators.keys);
  std::vector<Indices> committees = odd_committees(validators);
  std::vector<Bytes> messages, signatures;
  Bytes expected;
  for (const Indices& signers : committees) {
    messages.emplace_back(32, expected.size() % 3);
    signatures.push_back(sign(validators.sum(signers), messages.back(), kPop));
    expected.push_back(expected.size() >= 5);
  }
  for (size_t i = 0; i < 7; ++i) {
    EXPECT_EQ(verify_committees(table, {committees[i]}, Flat(messages[i]), Flat(signatures[i]))[0],
              expected[i]);
  }
  while (committees.size() < grouped_count() / 2) {
    const size_t source = committees.size() % 14;
    committees.push_back(committees[source]);
    messages.push_back(messages[source]);
    signatures.push_back(signatures[source]);
    expected.push_back(expected[source]);
  }
  EXPECT_EQ(verify_committees(table, committees, messages, signatures), expected);
  committees[17].pop_back();
  expected[17] = 0;
  EXPECT_EQ(verify_committees(table, committees, messages, signatures), expected);
}

TEST_P(Bls, KeysEnterWithTheirProofsOrNotAtAll) {
  const Validators validators(20);
  std::vector<Bytes> keys = validators.keys, proofs;
  for (const Secret secret : validators.secrets) proofs.push_back(proof_of(secret));
  const Table table = make_table({key_of(9)});
  size_t first = 0;
  const auto add = [&] {
    return lux_bls_keys_add(gpu, table.get(), Flat(keys).points(), Flat(proofs).points(), keys.size(), 0,
                            &first, nullptr);
  };
  ASSERT_OK(add());
  const auto expect_refusal = [&](const char* reason) {
    EXPECT_TRUE(refused(add(), "lux_bls_keys_add", reason));
    EXPECT_EQ(first, 1);
    EXPECT_EQ(lux_bls_keys_count(table.get()), 21);
  };
  proofs[19] = sign(validators.secrets[19], keys[19], kPop);
  expect_refusal("proofs[19] is no proof of possession of keys[19]");
  keys[12] = outside_subgroup(keys[12]);
  expect_refusal("keys[12] is outside the subgroup");
  proofs[9] = outside_subgroup(proofs[9]);
  expect_refusal("proofs[9]");
  keys[7] = key_of(0);
  proofs[7] = proof_of(0);
  expect_refusal("keys[7] is infinity");
  // A rogue key: its owner knows the secret of its sum with key 3, but not its own.
  keys[4] = key_of(1000 - validators.secrets[3]);
  proofs[4] = sign(1000, keys[4], LUX_BLS_TAG_POP_PROOF);
  expect_refusal("proofs[4]");
  keys[0][0] &= 0x7F;
  expect_refusal("keys[0] is not a point of the curve");
  EXPECT_EQ(aggregate_keys(table, {{0}, {20}, {21}}).points,
            (std::vector{key_of(9), validators.keys[19], Bytes(48, 0xFF)}));
}

// The proof is of the compressed key, however the key is given.
TEST_P(Bls, AKeyInAnotherFormatHasTheSameProof) {
  const Table table = make_table();
  const Bytes key = uncompressed(key_of(5)), proof = uncompressed(proof_of(5));
  ASSERT_OK(lux_bls_keys_add(gpu, table.get(), {in_host(key), LUX_POINTS_ZCASH_UNCOMPRESSED, 0},
                             {in_host(proof), LUX_POINTS_ZCASH_UNCOMPRESSED, 0}, 1, 0, nullptr, nullptr));
  EXPECT_EQ(aggregate_keys(table, {{0, 0}}).points[0], key_of(10));
}

TEST_P(Bls, ThreadsAddToATableWhileOthersUseIt) {
  constexpr size_t kEach = 40;
  const Table table = make_table({key_of(1)});
  const std::vector<Bytes> messages{{1}}, signatures{sign(2, messages[0], kPop)};
  std::atomic<int> writers{2};
  std::vector<Secret> secrets(1 + 2 * kEach, 1);
  const auto write = [&](Secret base) {
    for (Secret secret = base; secret < base + Secret{kEach}; ++secret) {
      size_t index = 0;
      EXPECT_EQ(lux_bls_keys_add(gpu, table.get(), Flat(key_of(secret)).points(), {}, 1,
                                 LUX_BLS_POSSESSION_CHECKED, &index, nullptr),
                LUX_OK);
      secrets.at(index) = secret;
      EXPECT_EQ(aggregate_keys(table, {{0, static_cast<uint32_t>(index)}}).points[0], key_of(1 + secret));
    }
    --writers;
  };
  const auto read = [&] {
    do {
      EXPECT_EQ(verify_committees(table, {{0, 0}}, messages, signatures), Bytes{1});
    } while (writers != 0);
  };
  {
    const std::jthread threads[] = {std::jthread(read), std::jthread(write, 100), std::jthread(write, 200)};
  }
  ASSERT_EQ(lux_bls_keys_count(table.get()), secrets.size());
  std::vector<Indices> each;
  std::vector<Bytes> expected;
  for (const Secret secret : secrets) {
    each.push_back({static_cast<uint32_t>(each.size())});
    expected.push_back(key_of(secret));
  }
  EXPECT_EQ(aggregate_keys(table, each).points, expected);
}

TEST_P(Bls, ATableOutlivesItsContextAndGivesItsMemoryBack) {
  LuxMemoryUsage before{}, after{};
  ASSERT_OK(lux_gpu_memory_usage(gpu, &before));
  Table table = make_table({key_of(4)});
  lux_gpu_destroy(std::exchange(gpu, lux_gpu_create_with_backend(backend())));
  ASSERT_OK(lux_bls_keys_add(gpu, table.get(), Flat(key_of(5)).points(), {}, 1, LUX_BLS_POSSESSION_CHECKED,
                             nullptr, nullptr));
  EXPECT_EQ(aggregate_keys(table, {{0, 1}}).points[0], key_of(9));
  table.reset();
  ASSERT_OK(lux_gpu_sync(gpu));
  ASSERT_OK(lux_gpu_memory_usage(gpu, &after));
  EXPECT_EQ(after.in_use, before.in_use);
}

TEST_P(Bls, AForkedChildUsesTheCpuAndIsRefusedAGpu) {
  const Table table = make_table({key_of(4)});
  std::vector<Signed> items = true_items(12);
  const Bytes expected = falsify(items, {5});
  EXPECT_EQ(verify_batch(items), expected);
  const pid_t child = fork_child();
  if (child == 0) {
    alarm(60);
    if (backend() == LUX_BACKEND_CPU) {
      EXPECT_EQ(verify_batch(items), expected);
      EXPECT_EQ(aggregate_keys(table, {{0, 0}}).points[0], key_of(8));
    } else {
      EXPECT_EQ(lux_bls_keys_add(gpu, table.get(), Flat(key_of(5)).points(), {}, 1,
                                 LUX_BLS_POSSESSION_CHECKED, nullptr, nullptr),
                LUX_ERROR_BACKEND_NOT_AVAILABLE);
    }
    _exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST_P(Bls, AChildForkedWhileKeysAreAddedAddsItsOwn) {
  if (backend() != LUX_BACKEND_CPU) GTEST_SKIP() << "a child has no GPU";
  const Flat key(key_of(5));
  const Table table = make_table({key_of(4)});
  const auto add = [&](size_t* index) {
    return lux_bls_keys_add(gpu, table.get(), key.points(), {}, 1, LUX_BLS_POSSESSION_CHECKED, index,
                            nullptr);
  };
  const std::jthread adder([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_EQ(add(nullptr), LUX_OK);
  });
  for (int i = 0; i < 100; ++i) {
    const pid_t child = fork_child();
    if (child == 0) {
      alarm(60);
      size_t index = 0;
      const bool right = add(&index) == LUX_OK &&
                         aggregate_keys(table, {{0, static_cast<uint32_t>(index)}}).points[0] == key_of(9);
      _exit(right ? 0 : 1);
    }
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_EQ(status, 0);
  }
}

}  // namespace
}  // namespace lux::test::bls
