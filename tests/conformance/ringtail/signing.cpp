// Honest signers.
#include <openssl/sha.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "conformance/ringtail/fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

std::string sha256(const Bytes& bytes) {
  Bytes digest(SHA256_DIGEST_LENGTH);
  SHA256(bytes.data(), bytes.size(), digest.data());
  return to_hex(digest);
}

// The root mean square of packed values, each taken nearest to 0 mod `modulus`.
double deviation(const uint8_t* packed, size_t count, size_t bits, double modulus) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) {
    uint64_t value = 0;
    for (size_t bit = 0, at = i * bits; bit < bits; ++bit, ++at)
      value |= uint64_t{(packed[at / 8] >> at % 8 & 1U)} << bit;
    sum += std::pow(std::remainder(static_cast<double>(value), modulus), 2);
  }
  return std::sqrt(sum / static_cast<double>(count));
}

// Stored shares must keep working. The answers are those of tests/python/ringtail_model.py.
TEST_P(Ringtail, ASeedGivesTheKnownKeyAndShares) {
  const Dealt dealt = deal(3, 5, Bytes(LUX_RINGTAIL_SEED_BYTES, 1));
  EXPECT_EQ(sha256(dealt.key), "6975312b96eb80857c1ff094cfaa5a086b2b9c72aa97eb8da72be4fe498a43e0");
  EXPECT_EQ(sha256(joined(dealt.shares)), "78e3ce34cf9fc7755f6b87111f6ff966dc76e2b13adbe09a45844c9bccd0cc69");
  EXPECT_NE(deal(3, 5).key, deal(3, 5).key);
}

TEST_P(Ringtail, EverySetOfEnoughSignersSigns) {
  for (const auto& [threshold, count] : {std::pair(1, 1), {1, 2}, {2, 2}, {2, 3}, {3, 4}}) {
    const Dealt dealt = deal(threshold, count);
    for (unsigned set = 0; set < 1U << count; ++set) {
      if (std::popcount(set) != threshold) continue;
      Signers signers;
      for (int i = 0; i < count; ++i) {
        if ((set >> i & 1) != 0) signers.push_back(i + 1);
      }
      Items partials = partials_of(dealt, signers, text);
      std::ranges::shuffle(partials, random);
      EXPECT_TRUE(verifies(dealt.key, text, combined(partials))) << "set " << set << " of " << count;
    }
  }
}

TEST_P(Ringtail, ManySignersSign) {
  std::vector<size_t> thresholds{20};
  if (long_tests()) thresholds = {20, 683, LUX_RINGTAIL_MAX_SIGNERS};
  for (const size_t threshold : thresholds) {
    const Dealt dealt = deal(threshold, LUX_RINGTAIL_MAX_SIGNERS);
    Signers signers(LUX_RINGTAIL_MAX_SIGNERS);
    std::iota(signers.rbegin(), signers.rend(), 1);
    std::shuffle(signers.begin() + 1, signers.end(), random);
    signers.resize(threshold);
    std::ranges::sort(signers);
    EXPECT_TRUE(verifies(dealt.key, text, combined(partials_of(dealt, signers, text)))) << threshold;
  }
}

// Signatures would verify with any of the noise missing. The margins are over six standard errors.
TEST_P(Ringtail, TheResponseHasAllItsNoiseAndItsPartsAreMasked) {
  constexpr double kModulus = 0x1p48 + 18945, kWide = 172852667880, kNarrow = 6.108187, kHashed = 163961331;
  const double expected = std::sqrt(2 * (kWide * kWide + 48 * 256 * std::pow(kNarrow * kHashed, 2)));
  const Items partials = partials_of(deal(2, 2), {1, 2}, text);
  const Bytes signature = combined(partials);
  EXPECT_NEAR(deviation(&signature[36], 1792, 49, kModulus) / expected, 1, 0.11);
  EXPECT_NEAR(deviation(&signature[11012], 2048, 19, 0x1p19) * 0x1p29 / expected, 1, 0.11);
  for (const Bytes& partial : partials) {
    EXPECT_NEAR(deviation(&partial[partial.size() - 10976], 1792, 49, kModulus) * std::sqrt(12) / kModulus, 1,
                0.07);
  }
}

TEST_P(Ringtail, SignersOnDifferentBackendsAgree) {
  const Dealt dealt = deal(2, 3);
  LuxGPU* other = lux_gpu_create_with_backend(LUX_BACKEND_CPU);
  Signing signing;
  Items partials;
  // Signer 2 has this target, and signer 3 the portable code.
  const auto each_signer = [&](const auto& step) {
    step(0);
    EXPECT_EQ(lux_gpu_last_backend(gpu), backend());
    std::swap(gpu, other);
    lux_cpu_set_max_level(LUX_CPU_PORTABLE);
    step(1);
    lux_cpu_set_max_level(GetParam().level);
    std::swap(gpu, other);
  };
  each_signer([&](size_t i) { ASSERT_OK(round_one(dealt.shares[i + 1], {2, 3}, signing)); });
  each_signer([&](size_t i) { ASSERT_OK(bind({signing.tickets[i]}, signing.first_messages)); });
  each_signer([&](size_t i) {
    Items own;
    ASSERT_OK(round_two({signing.tickets[i]}, text, own));
    partials.push_back(own[0]);
  });
  Items signatures(2);
  each_signer([&](size_t i) { signatures[i] = combined(partials); });
  EXPECT_EQ(signatures[0], signatures[1]);
  EXPECT_TRUE(verifies(dealt.key, text, signatures[0]));
  lux_gpu_destroy(other);
}

TEST_P(Ringtail, BatchesMixKeysAndMessages) {
  const std::array keys{deal(2, 2), deal(2, 3)};
  Items tickets, texts, partials(6, Bytes(LUX_RINGTAIL_PARTIAL_BYTES)), expected;
  for (size_t item = 0; item < 3; ++item) {
    for (const Bytes& ticket : prepare(keys.at(item % 2), {1, 2})) tickets.push_back(ticket);
    texts.insert(texts.end(), 2, random_bytes(random, text.size()));
  }
  ASSERT_OK(lux_gpu_ringtail_partial_sign_batch(gpu, pointers(tickets).data(), pointers(texts).data(),
                                                pointers(partials).data(), 6));
  for (size_t item = 0; item < 3; ++item) {
    expected.push_back(combined({partials[2 * item], partials[2 * item + 1]}));
    EXPECT_TRUE(verifies(keys.at(item % 2).key, texts[2 * item], expected[item]));
  }

  // On a GPU the first piece has one key, and the second both.
  const size_t count = backend() == LUX_BACKEND_CPU ? 41 : sized(1100, 41);
  const auto source = [&](size_t i) { return i + 30 < count ? i % 2 * 2 : i % 3; };
  std::vector<const uint8_t*> many(2 * count);
  for (size_t i = 0; i < many.size(); ++i) many[i] = partials[2 * source(i / 2) + i % 2].data();
  const Items signatures(count, Bytes(LUX_RINGTAIL_SIGNATURE_BYTES));
  const int32_t ones[] = {1, 1};
  ASSERT_OK(lux_gpu_ringtail_combine_batch(gpu, many.data(), ones, pointers(signatures).data(), 2, count));
  for (size_t i = 0; i < count; ++i) ASSERT_TRUE(signatures[i] == expected[source(i)]) << i;
}

TEST_P(Ringtail, SignsOnASmallStack) {
  run_on_small_stack([&] {
    const Dealt dealt = deal(2, LUX_RINGTAIL_MAX_SIGNERS);
    EXPECT_TRUE(verifies(dealt.key, text, combined(partials_of(dealt, {1, LUX_RINGTAIL_MAX_SIGNERS}, text))));
  });
}

}  // namespace
}  // namespace lux::test
