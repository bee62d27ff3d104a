// ML-DSA on OpenSSL's signatures.
#include <numeric>

#include "fixture.hpp"

namespace lux::test {
namespace {

using Batches = std::vector<Batch<LuxMldsaSet>>;

// A valid claim and two corrupted ones for each length, under a new key or all under one.
Batch<LuxMldsaSet> fresh(const Variant<LuxMldsaSet>& variant, const std::vector<size_t>& lengths,
                         bool one_key = false) {
  Random random(variant.set + 100 * (lengths.size() + variant.context.size() + variant.form));
  const Bytes shared_seed = random_bytes(random, 32);
  Claims claims;
  for (const size_t length : lengths) {
    const auto key =
        OpensslKey::from_seed(name_of(variant.set), one_key ? shared_seed : random_bytes(random, 32));
    const Bytes message = random_bytes(random, length);
    const Claim claim{key.public_key(), message, key.sign(message, variant.form, variant.context), true};
    claims.insert(claims.end(), {claim, variant.judged(corrupted(random, claim)),
                                 variant.judged(corrupted(random, claim))});
  }
  std::ranges::shuffle(claims, random);
  return {variant, claims};
}

TEST_P(Mldsa, AgreesWithOpensslOnFreshInputs) {
  static const Batches batches = [] {
    std::vector<size_t> lengths(long_tests() ? 5000 : 280);  // past two blocks of SHAKE256
    std::iota(lengths.begin(), lengths.end(), 0);
    Batches made;
    for (const LuxMldsaSet set : kMldsaSets) made.push_back(fresh({set}, lengths));
    return made;
  }();
  expect_batches(batches);
}

TEST_P(Mldsa, TakesEveryFormAndContext) {
  static const Batches batches = [] {
    Random random(1);
    Batches made;
    for (const LuxMldsaSet set : kMldsaSets) {
      for (const size_t size : {1, 6, 69, 70, 71, 254, 255}) {
        made.push_back(fresh({set, LUX_MESSAGE_PURE, random_bytes(random, size)}, {0, 1, 64, 300}));
      }
      made.push_back(fresh({set, LUX_MESSAGE_INTERNAL}, {0, 1, 71, 72, 73, 300}));
      made.push_back(fresh({set, LUX_MESSAGE_MU}, std::vector<size_t>(6, LUX_MLDSA_MU_BYTES)));
    }
    return made;
  }();
  expect_batches(batches);

  auto [variant, claims] = batches[0];
  for (Claim& claim : claims) claim.valid = false;
  variant.context[0] ^= 1;
  expect_batches<LuxMldsaSet>(
      {{variant, claims}, {{variant.set}, claims}, {{variant.set, LUX_MESSAGE_INTERNAL}, claims}});
}

TEST_P(Mldsa, TakesAHugeMessageAmongSmallOnes) {
  expect_batches(Batches{fresh({LUX_MLDSA_65}, {3, 0, sized(4 << 20, 200'000) + 5, 64, 1, 200})});
}

TEST_P(Mldsa, TakesMessagesThatEndAroundALaunch) {
  static const auto batch =
      fresh({LUX_MLDSA_44, LUX_MESSAGE_PURE, Bytes(255, 7)}, lengths_around_launches(136, 321));
  expect_together_and_alone(batch.variant.call(), batch.claims);
}

TEST_P(Mldsa, TakesABatchOfSeveralChunks) {
  const auto [variant, claims] = fresh({LUX_MLDSA_87}, {5, 64, 137, 0});
  expect_verdicts(variant.call(), stretched(claims, size_t{80} << 20));
}

TEST_P(Mldsa, TakesEmptyMessagesWithNoBuffer) {
  for (const LuxMessageForm form : {LUX_MESSAGE_PURE, LUX_MESSAGE_INTERNAL}) {
    const auto [variant, claims] = fresh({LUX_MLDSA_44, form}, {0, 0, 0});
    expect_without_messages(variant, claims);
  }
}

TEST_P(Mldsa, ReadsNoByteOutsideItsInputs) {
  for (const LuxMldsaSet set : kMldsaSets) {
    auto [variant, claims] = fresh({set}, {1, 71, 141});
    // Its rows of hints end far past the signature.
    claims.push_back({claims[0].key, {}, Bytes(claims[0].signature.size(), 0xFF), false});
    expect_to_read_only_the_inputs(variant, claims);
  }
}

TEST_P(Mldsa, SharesOneKeyAmongDifferentMessages) {
  static const Batches batches = [] {
    Batches made;
    for (const LuxMldsaSet set : kMldsaSets) made.push_back(fresh({set}, std::vector<size_t>(30, 64), true));
    return made;
  }();
  for (auto [variant, claims] : batches) {
    const Bytes key = std::ranges::find(claims, true, &Claim::valid)->key;
    std::erase_if(claims, [&](const Claim& claim) { return claim.key != key; });
    const GeneralCall each = variant.call();
    const auto with_one_key = [&](ClaimArguments arguments) {
      arguments.keys.size = key.size();
      arguments.key_count = 1;
      return each.run(arguments);
    };
    expect_verdicts(GeneralCall{each.name, with_one_key}, claims);
  }
}

TEST_P(Mldsa, GeneralCallConforms) {
  for (const LuxMldsaSet set : kMldsaSets) {
    const auto [variant, claims] = fresh(
        {set, LUX_MESSAGE_PURE, {1, 2, 3}},
        set == LUX_MLDSA_65 ? std::vector<size_t>(12, 33) : std::vector<size_t>{5, 9, 64, 137, 500, 31, 6});
    expect_conformance(variant.call(), claims);
  }
}

TEST_P(Mldsa, SpecCallConforms) {
  expect_conformance(spec_call(), fresh({LUX_MLDSA_65}, std::vector<size_t>(12, 64)).claims);
}

TEST_P(Mldsa, RefusesBadVariants) {
  expect_refused<LuxMldsaSet>({static_cast<LuxMldsaSet>(66)}, "set");
  expect_refused<LuxMldsaSet>({LUX_MLDSA_44, static_cast<LuxMessageForm>(3)}, "form");
  expect_refused<LuxMldsaSet>({LUX_MLDSA_44, LUX_MESSAGE_PURE, Bytes(256)}, "context_size");
  expect_refused<LuxMldsaSet>({LUX_MLDSA_44, LUX_MESSAGE_INTERNAL, Bytes(1)}, "context_size");
  expect_refused<LuxMldsaSet>({LUX_MLDSA_44, LUX_MESSAGE_MU}, "messages");
  EXPECT_EQ(lux_mldsa_key_bytes(LuxMldsaSet{}) + lux_mldsa_signature_bytes(LuxMldsaSet{}), 0);
}

}  // namespace
}  // namespace lux::test
