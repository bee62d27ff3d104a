// The verdicts on FROST's shares and signatures.
#include <algorithm>

#include "frost.hpp"
#include "support/claims.hpp"

namespace lux::test::frost {
namespace {

constexpr size_t kScalar = LUX_FROST_SCALAR_BYTES;

// In a share's Claim, the message is the challenge and then the commitments.
const PointerCall kPointedShares{
    "lux_gpu_frost_partial_verify_batch",
    [](LuxGPU* gpu, const uint8_t* const* keys, const uint8_t* const* messages, const uint8_t* const* shares,
       bool* results, size_t count) {
      std::vector<const uint8_t*> commitments(messages != nullptr && count < UINT32_MAX ? count : 1);
      for (size_t i = 0; messages != nullptr && i < commitments.size(); ++i) {
        commitments[i] = messages[i] != nullptr ? messages[i] + kScalar : nullptr;
      }
      return lux_gpu_frost_partial_verify_batch(gpu, commitments.data(), shares, keys, messages, results,
                                                count);
    }};

const GeneralCall kSignatures{"lux_frost_verify", [](const ClaimArguments& a) {
                                return lux_frost_verify(a.gpu, a.keys, a.key_count, a.messages, a.signatures,
                                                        a.count, a.verdicts, a.stream);
                              }};

Bytes commitments_of(const Claim& share) { return {share.message.begin() + kScalar, share.message.end()}; }
bool share_holds(const Claim& share) {
  return equation_holds(commitments_of(share), share.signature, share.key, item(share.message, 0));
}
Bytes point(const Number& logarithm) { return encoded(times_generator(logarithm)); }

// From the logarithms of Y, D and rho E.
Claim share_of(const Number& y, const Number& d, const Number& e, const Number& challenge) {
  return {point(y), big_endian(challenge % kOrder) + point(d) + point(e),
          big_endian((d + e + challenge * y) % kOrder), true};
}

Claim signature_of(const Number& y, const Number& nonce, const Bytes& message) {
  const Number challenge = challenge_of(point(nonce), point(y), message);
  return {point(y), message, point(nonce) + big_endian((nonce + challenge * y) % kOrder), true};
}

Claims mixed_claims(size_t count, bool shares) {
  Random random(count);
  const auto scalar = [&] { return Number::random(random); };
  Claims claims(count);
  for (Claim& claim : claims) {
    claim = shares ? share_of(scalar(), scalar(), scalar(), scalar())
                   : signature_of(scalar(), scalar(), random_bytes(random, random() % 200));
    const std::array parts{&claim.key, &claim.message, &claim.signature};
    if (const size_t choice = random() % 6; choice < parts.size()) corrupt(*parts.at(choice), random);
    claim.valid = shares ? share_holds(claim) : signature_holds(claim.key, claim.message, claim.signature);
  }
  const size_t valid = std::ranges::count(claims, true, &Claim::valid);
  EXPECT_TRUE(valid > count / 4 && valid < count * 3 / 4) << valid;
  return claims;
}

class FrostChecks : public OnClaims {
 protected:
  // Through both calls. With `key_count` 1 the keys are all the same.
  void expect_shares(const Claims& claims, LuxMemory memory, size_t key_count = 0) {
    expect_verdicts(kPointedShares, claims);
    std::array<Bytes, 4> arrays;
    arrays.fill({0});  // Each starts at an odd address.
    Bytes expected;
    for (const Claim& claim : claims) {
      const std::array parts{claim.key, commitments_of(claim), item(claim.message, 0), claim.signature};
      for (size_t i = 0; i < parts.size(); ++i) arrays.at(i) = std::move(arrays.at(i)) + parts.at(i);
      expected.push_back(claim.valid ? 1 : 0);
    }
    const auto placed = [&](size_t i) {
      return lux_buffer_slice(upload(memory, arrays.at(i).data(), arrays.at(i).size()), 1,
                              arrays.at(i).size() - 1);
    };
    const LuxBuffer verdicts = upload(memory, Bytes(claims.size(), 7).data(), claims.size());
    ASSERT_OK(lux_frost_verify_shares(gpu, placed(0), key_count != 0 ? key_count : claims.size(), placed(1),
                                      placed(2), placed(3), claims.size(), verdicts, nullptr));
    EXPECT_EQ(download(verdicts), expected);
  }
};
LUX_ON_EVERY_TARGET(FrostChecks);

TEST_P(FrostChecks, RandomAndCorruptedShares) {
  static const Claims claims = mixed_claims(long_tests() ? 100'000 : 3000, true);
  expect_shares(claims, LUX_MEMORY_HOST);
}

TEST_P(FrostChecks, RandomAndCorruptedSignatures) {
  static const Claims claims = mixed_claims(long_tests() ? 100'000 : 3000, false);
  expect_verdicts(kSignatures, claims);
}

TEST_P(FrostChecks, Conforms) {
  expect_conformance(kSignatures, mixed_claims(40, false));
  expect_conformance(kPointedShares, mixed_claims(40, true));
  expect_shares(mixed_claims(40, true), LUX_MEMORY_DEVICE);
  Claims of_one_key{share_of(5, 6, 7, 8), share_of(5, 1, 2, 3), share_of(5, 9, 9, 9)};
  of_one_key[1].signature[3] ^= 1;
  of_one_key[1].valid = false;
  expect_shares(of_one_key, LUX_MEMORY_PINNED, 1);
}

TEST_P(FrostChecks, MessagesOfAnyLength) {
  Random random(2);
  Claims claims{signature_of(3, 4, random_bytes(random, sized(5'000'000, 200'000)))};
  for (size_t length = 0; length < 130; ++length)
    claims.push_back(signature_of(3, 4, random_bytes(random, length)));
  expect_verdicts(kSignatures, claims);
}

// With the first framing the message ends there, and with the second all that is hashed.
TEST_P(FrostChecks, MessagesThatEndAroundALaunch) {
  Random random(3);
  Claims claims;
  for (const size_t framing : {130, 163}) {
    for (const size_t length : lengths_around_launches(64, framing))
      claims.push_back(signature_of(3, 4, random_bytes(random, length)));
  }
  expect_together_and_alone(kSignatures, claims);
}

TEST_P(FrostChecks, SumsThatMeetTheirTerms) {
  Claims claims;
  const std::vector<Number> values{1, 2, 3, kOrder - 1, kOrder - 2, kOrder - 3, kLambda};
  for (const Number& d : values) {
    for (const Number& e : values) {
      for (const Number& challenge : {Number(0), Number(1), Number(2), kOrder - 1, kOrder - 2})
        claims.push_back(share_of(1, d, e, challenge));
    }
  }
  expect_shares(claims, LUX_MEMORY_HOST);
  for (const Claim& claim : claims) expect_verdicts(kPointedShares, {claim});
}

// Each would satisfy the equation if it were read loosely.
TEST_P(FrostChecks, MalformedValuesAreFalse) {
  const Bytes low = Bytes{2} + big_endian(1), wrapped = Bytes{2} + big_endian(kPrime + 1),
              none = Bytes{2} + big_endian(5);
  const Bytes zero = big_endian(0), five = big_endian(5), identity(LUX_FROST_POINT_BYTES);
  const Bytes rest = encoded(sum(times_generator(5), times(decoded(low), kOrder - 1)));
  Claims claims{{low, zero + low + rest, five, true},
                {wrapped, zero + low + rest, five, false},
                {low, zero + wrapped + rest, five, false},
                {low, zero + rest + wrapped, five, false},
                {low, big_endian(kOrder) + low + rest, five, false},
                {low, zero + low + rest, big_endian(kOrder + 5), false},
                {identity, zero + low + rest, five, false},
                {none, zero + low + rest, five, false},
                {low, zero + point(4) + none, five, false},
                {low, zero + point(5) + identity, five, false},
                {low, zero + identity + point(5), five, false}};
  for (int tag = 0; tag < 256; ++tag) {
    for (const size_t at : {kScalar, kScalar + LUX_FROST_POINT_BYTES}) {
      claims.push_back(claims[0]);
      claims.back().valid = std::exchange(claims.back().message[at], tag) == tag;
    }
  }
  for (const Claim& claim : claims) ASSERT_EQ(share_holds(claim), claim.valid);
  expect_shares(claims, LUX_MEMORY_HOST);
}

TEST_P(FrostChecks, RefusesShortOrMissingArrays) {
  const Claim share = share_of(5, 6, 7, 8);
  const LuxBuffer enough = luxgpu::bytes(share.message), little = lux_buffer_slice(enough, 0, kScalar - 1);
  bool result = true;
  const LuxBuffer out = lux_host_buffer(&result, 1);
  const char* name = "lux_frost_verify_shares";
  EXPECT_TRUE(refused(lux_frost_verify_shares(gpu, enough, 1, little, enough, enough, 1, out, nullptr), name,
                      "commitments"));
  EXPECT_TRUE(refused(lux_frost_verify_shares(gpu, enough, 1, enough, little, enough, 1, out, nullptr), name,
                      "challenges"));
  EXPECT_TRUE(refused(lux_frost_verify_shares(gpu, enough, 1, enough, enough, little, 1, out, nullptr), name,
                      "signatures"));
  EXPECT_FALSE(std::exchange(result, true));

  const uint8_t *key = share.key.data(), *challenge = share.message.data(), *z = share.signature.data(),
                *none = nullptr;
  ASSERT_OK(lux_gpu_frost_partial_verify_batch(gpu, &none, &z, &key, &challenge, &result, 1));
  EXPECT_FALSE(result);
  EXPECT_TRUE(refused(lux_gpu_frost_partial_verify_batch(gpu, nullptr, &z, &key, &challenge, &result, 1),
                      kPointedShares.name, "commitments"));
}

}  // namespace
}  // namespace lux::test::frost
