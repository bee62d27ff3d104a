#include <thread>

#include "fixture.hpp"
#include "samples/ring.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

constexpr int32_t kQ = 3329;
constexpr const char* kGeneral = "lux_mlkem_decapsulate";
constexpr const char* kSpec = "lux_gpu_mlkem_decapsulate_batch";
constexpr LuxMemory kMemories[] = {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE};

// OpenSSL's, with four ciphertexts a key: two valid, one with a bit changed and one random.
Capsules fresh(LuxMlkemSet set, size_t keys) {
  Random random(set + keys);
  Capsules capsules;
  for (size_t i = 0; i < keys; ++i) {
    const auto key = OpensslKey::from_seed(name_of(set), random_bytes(random, 64));
    for (size_t kind = 0; kind < 4; ++kind) {
      Bytes ciphertext = key.encapsulate(random_bytes(random, 32));
      if (kind == 2) flip_a_bit(random, ciphertext);
      if (kind == 3) fill_random(random, ciphertext);
      capsules.push_back({key.private_key(), ciphertext, key.decapsulate(ciphertext)});
    }
  }
  std::ranges::shuffle(capsules, random);
  return capsules;
}

// `count` of them, in a random order.
Capsules stretched(const Capsules& capsules, size_t count) {
  Random random(1);
  Capsules many(count);
  for (Capsule& capsule : many) capsule = capsules[random() % capsules.size()];
  return many;
}

// make(set) for each set.
template <class Make>
std::vector<std::pair<LuxMlkemSet, Capsules>> for_each_set(const Make& make) {
  return {{LUX_MLKEM_512, make(LUX_MLKEM_512)},
          {LUX_MLKEM_768, make(LUX_MLKEM_768)},
          {LUX_MLKEM_1024, make(LUX_MLKEM_1024)}};
}

TEST_P(Mlkem, AgreesWithOpensslOnFreshInputs) {
  static const auto batches =
      for_each_set([](LuxMlkemSet set) { return fresh(set, long_tests() ? 10000 : 300); });
  for (const auto& [set, capsules] : batches) expect_secrets(set, capsules);
  expect_secrets(decapsulate_by_pointers(batches[1].second), batches[1].second);
}

// A change that is too small to alter the message is caught only by the comparison of the ciphertexts.
TEST_P(Mlkem, RejectsAChangeInAnyByte) {
  static const auto batches = for_each_set([](LuxMlkemSet set) {
    const auto key = OpensslKey::from_seed(name_of(set), Bytes(64, 3));
    const Bytes valid = key.encapsulate(Bytes(32, 4));
    std::vector<Bytes> ciphertexts(valid.size(), valid);
    for (size_t i = 0; i < valid.size(); ++i) ciphertexts[i][i] ^= 1 << i / 5 % 8;
    ciphertexts.insert(ciphertexts.end(), {valid, Bytes(valid.size(), 0), Bytes(valid.size(), 0xFF)});
    Capsules capsules;
    for (const Bytes& ciphertext : ciphertexts)
      capsules.push_back({key.private_key(), ciphertext, key.decapsulate(ciphertext)});
    return capsules;
  });
  for (const auto& [set, capsules] : batches) {
    for (const bool one_key : {false, true}) expect_secrets(set, capsules, {.one_key = one_key});
  }
}

// Three blocks give 336 candidates. The seeds accept 255, 256 and 257 of them, and fewer than 248.
TEST_P(Mlkem, SamplesMatricesThatNeedAFourthBlock) {
  static const auto batches = [] {
    const auto accepting = [](size_t least, size_t most) {
      return find_rho(504, [=](const Bytes& stream) {
        size_t accepted = 0;
        for (size_t i = 0; i < 336; ++i) accepted += samples::unpack(stream, 12, i) < kQ ? 1 : 0;
        return accepted >= least && accepted <= most;
      });
    };
    const Bytes seeds[] = {accepting(255, 255), accepting(256, 256), accepting(257, 257), accepting(0, 247),
                           Bytes(32)};
    return for_each_set([&](LuxMlkemSet set) {
      Random random(set);
      Capsules capsules;
      for (size_t i = 0; i < 40; ++i) {
        const Capsule capsule =
            samples::encapsulate(set, samples::mlkem_key(set, seeds[i % 5], random), random);
        EXPECT_EQ(OpensslKey::from_private(name_of(set), capsule.key).decapsulate(capsule.ciphertext),
                  capsule.secret);
        capsules.push_back(capsule);
      }
      return capsules;
    });
  }();
  for (const auto& [set, capsules] : batches) {
    expect_secrets(set, capsules);
    for (size_t i = 0; i < 5; ++i) expect_secrets(set, Capsules(i * 9 + 1, capsules[i]), {.one_key = true});
  }
}

// ByteDecode takes coefficients mod q, and decapsulation checks only the key's hash. OpenSSL refuses such
// keys.
TEST_P(Mlkem, ReducesKeyCoefficientsThatAreNotBelowQ) {
  for (const LuxMlkemSet set : kMlkemSets) {
    Random random(set);
    Capsules capsules;
    for (size_t i = 0; i < 19; ++i) {
      const Bytes canonical = samples::mlkem_key(set, random_bytes(random, 32), random);
      const size_t k = set / 256;
      Bytes key;
      for (size_t index = 0; key.size() < 2 * k * 384;) {
        samples::pack(key, {}, 12, [&](int32_t) {
          const int32_t coefficient = samples::unpack(canonical, 12, index++);
          return coefficient + kQ < 4096 ? coefficient + kQ : coefficient;
        });
      }
      samples::append(key, {std::span(canonical).last(96).first(32)});
      samples::append(key,
                      {samples::sha3_256({std::span(key).subspan(k * 384)}), std::span(canonical).last(32)});
      capsules.push_back(samples::encapsulate(set, key, random));
    }
    expect_secrets(set, capsules);
    expect_secrets(set, {capsules[0]});
  }
}

TEST_P(Mlkem, TakesAnyMemoryAlignmentAndCount) {
  for (const LuxMlkemSet set : kMlkemSets) {
    const Capsules capsules = stretched(fresh(set, 8), many()), of_one_key = stretched(fresh(set, 1), many());
    size_t shift = 0;
    for (const LuxMemory inputs : kMemories) {
      for (const LuxMemory outputs : kMemories) expect_secrets(set, capsules, {inputs, outputs, shift++});
      expect_secrets(set, of_one_key, {inputs, inputs, shift, true});
    }
    expect_secrets(set, capsules, {LUX_MEMORY_DEVICE, LUX_MEMORY_DEVICE, 0});
    expect_secrets(set, capsules, {LUX_MEMORY_DEVICE, LUX_MEMORY_DEVICE, 1});
    for (const ptrdiff_t count : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65}) {
      expect_secrets(set, {capsules.begin(), capsules.begin() + count});
      expect_secrets(set, {of_one_key.begin(), of_one_key.begin() + count}, {.one_key = true});
    }
  }
}

TEST_P(Mlkem, ReadsNoByteOutsideItsInputs) {
  for (const LuxMlkemSet set : kMlkemSets) {
    const Capsule capsule = fresh(set, 1)[0];
    for (const bool at_start : {false, true}) {
      const Fenced key(capsule.key, at_start), ciphertext(capsule.ciphertext, at_start);
      Bytes secret(LUX_MLKEM_SECRET_BYTES);
      ASSERT_OK(lux_mlkem_decapsulate(gpu, set, key.buffer, 1, ciphertext.buffer, 1,
                                      lux_host_buffer(secret.data(), secret.size()), nullptr));
      EXPECT_EQ(secret, capsule.secret);
    }
  }
}

TEST_P(Mlkem, WorksFromThreadsAndOnASmallStack) {
  const Capsules capsules = stretched(fresh(LUX_MLKEM_768, 8), many());
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads)
      thread = std::jthread([&] { expect_secrets(decapsulate_by_pointers(capsules), capsules); });
  }
  for (const LuxMlkemSet set : kMlkemSets) {
    const Capsules few = fresh(set, 9);
    run_on_small_stack([&] { expect_secrets(set, few); });
  }
}

TEST_P(Mlkem, AKeyThatFailsItsHashCheckZeroesAllSecrets) {
  for (const LuxMlkemSet set : kMlkemSets) {
    const Capsules good = stretched(fresh(set, 4), many());
    const size_t size = lux_mlkem_key_bytes(set), index = good.size() - 22;
    // The ends of the encapsulation key, and each word of its hash.
    for (const size_t byte : {(size - 96) / 2, size - 65, size - 64, size - 54, size - 44, size - 33}) {
      Capsules capsules = good;
      capsules[index].key[byte] ^= 0x80;
      capsules.back().key[byte] ^= 1;
      const LuxMemory memory = kMemories[byte % 3];
      expect_bad_key(decapsulate(set, capsules, {memory, memory}), kGeneral, index);
      expect_bad_key(
          decapsulate(set, Capsules(9, capsules[index]), {.outputs = LUX_MEMORY_DEVICE, .one_key = true}),
          kGeneral, 0);
      if (set == LUX_MLKEM_768) expect_bad_key(decapsulate_by_pointers(capsules), kSpec, index);
    }
    expect_secrets(set, good);
  }
}

TEST_P(Mlkem, TakesABatchOfSeveralChunks) {
  constexpr LuxMlkemSet kSet = LUX_MLKEM_1024;
  Capsules capsules = stretched(fresh(kSet, 4), 5 * many());
  expect_secrets(kSet, capsules, {LUX_MEMORY_DEVICE, LUX_MEMORY_DEVICE});
  const size_t index = capsules.size() / 2;
  for (const size_t bad : {index, capsules.size() - 1})
    capsules[bad].key[lux_mlkem_key_bytes(kSet) - 64] ^= 1;
  expect_bad_key(decapsulate(kSet, capsules, {}), kGeneral, index);
}

TEST_P(Mlkem, RefusesBadArgumentsAndLeavesTheSecrets) {
  constexpr LuxMlkemSet kSet = LUX_MLKEM_768;
  const Capsules capsules = fresh(kSet, 1);
  const Bytes key_bytes = column(capsules, &Capsule::key),
              ciphertext_bytes = column(capsules, &Capsule::ciphertext);
  Bytes room(4 * LUX_MLKEM_SECRET_BYTES, 7);
  const auto whole = [](const Bytes& bytes, size_t less = 0) {
    return lux_host_buffer(bytes.data(), bytes.size() - less);
  };
  const LuxBuffer keys = whole(key_bytes), ciphertexts = whole(ciphertext_bytes), secrets = whole(room);
  const auto expect_refused = [&](const char* argument, auto... arguments) {
    EXPECT_TRUE(refused(lux_mlkem_decapsulate(arguments..., nullptr), kGeneral, argument));
  };
  expect_refused("gpu", nullptr, kSet, keys, 4, ciphertexts, 4, secrets);
  expect_refused("set", gpu, static_cast<LuxMlkemSet>(769), keys, 4, ciphertexts, 4, secrets);
  expect_refused("keys", gpu, kSet, whole(key_bytes, 1), 4, ciphertexts, 4, secrets);
  expect_refused("key_count", gpu, kSet, keys, 2, ciphertexts, 4, secrets);
  expect_refused("ciphertexts", gpu, kSet, keys, 4, whole(ciphertext_bytes, 1), 4, secrets);
  expect_refused("secrets", gpu, kSet, keys, 4, ciphertexts, 4, whole(room, 1));
  expect_refused("count", gpu, kSet, keys, 1, ciphertexts, SIZE_MAX / 4, secrets);
  expect_refused("overlaps", gpu, kSet, keys, 4, ciphertexts, 4, keys);
  expect_refused("overlaps", gpu, kSet, keys, 4, ciphertexts, 4, ciphertexts);
  ASSERT_OK(lux_mlkem_decapsulate(gpu, kSet, {}, 0, {}, 0, {}, nullptr));

  const uint8_t *key[] = {key_bytes.data(), nullptr}, *ciphertext[] = {ciphertext_bytes.data(), nullptr};
  uint8_t* secret[] = {room.data(), nullptr};
  EXPECT_TRUE(refused(lux_gpu_mlkem_decapsulate_batch(nullptr, key, ciphertext, secret, 1), kSpec, "gpu"));
  EXPECT_TRUE(
      refused(lux_gpu_mlkem_decapsulate_batch(gpu, nullptr, ciphertext, secret, 1), kSpec, "secret_keys"));
  EXPECT_TRUE(
      refused(lux_gpu_mlkem_decapsulate_batch(gpu, key, ciphertext, secret, 2), kSpec, "secret_keys[1]"));
  EXPECT_TRUE(
      refused(lux_gpu_mlkem_decapsulate_batch(gpu, key, ciphertext + 1, secret, 1), kSpec, "ciphertexts[0]"));
  EXPECT_TRUE(refused(lux_gpu_mlkem_decapsulate_batch(gpu, key, ciphertext, secret + 1, 1), kSpec,
                      "shared_secrets[0]"));
  EXPECT_TRUE(
      refused(lux_gpu_mlkem_decapsulate_batch(gpu, key, ciphertext, secret, SIZE_MAX / 4), kSpec, "count"));
  ASSERT_OK(lux_gpu_mlkem_decapsulate_batch(gpu, nullptr, nullptr, nullptr, 0));
  EXPECT_EQ(room, Bytes(room.size(), 7));
  EXPECT_EQ(lux_mlkem_key_bytes(LuxMlkemSet{}) + lux_mlkem_ciphertext_bytes(LuxMlkemSet{}), 0);
}

}  // namespace
}  // namespace lux::test
