#include "conformance/ringtail/fixture.hpp"

namespace lux::test {
namespace {

// The call has no other layout of messages, so one counts as missing.
const GeneralCall kVerify{"lux_ringtail_verify", [](const ClaimArguments& a) {
                            const LuxBuffer messages = a.messages.runs.each == LUX_RINGTAIL_MESSAGE_BYTES
                                                           ? a.messages.data
                                                           : LuxBuffer{};
                            return lux_ringtail_verify(a.gpu, a.keys, a.key_count, messages, a.signatures,
                                                       a.count, a.verdicts, a.stream);
                          }};

TEST_P(Ringtail, VerificationConforms) {
  Claims claims;
  for (int i = 0; i < 3; ++i) {
    const Dealt dealt = deal(1, 1);
    const Bytes signature = combined(partials_of(dealt, {1}, text));
    claims.push_back({dealt.key, text, signature, true});
    claims.push_back({dealt.key, flipped(text, i), signature, false});
    claims.push_back({flipped(dealt.key, 3 + 17 * i), text, signature, false});
  }
  claims.push_back({claims[0].key, text, claims[3].signature, false});
  for (const uint8_t filler : {0x00, 0xFF}) {
    Claim filled{claims[0].key, text, claims[0].signature, false};
    std::fill(filled.signature.begin() + 4, filled.signature.end(), filler);
    claims.push_back(filled);
  }
  expect_conformance(kVerify, claims);
}

TEST_P(Ringtail, NoBitOfASignatureOrKeyIsFree) {
  const Dealt dealt = deal(2, 2);
  const Claim valid{dealt.key, text, combined(partials_of(dealt, {1, 2}, text)), true};
  const auto some_bit = [&] { return static_cast<uint8_t>(1 << random() % 8); };
  // On a GPU, more than go to the host at a time.
  Claims claims(sized(long_tests() || backend() != LUX_BACKEND_CPU ? 9000 : 2000, 200), valid);
  for (size_t i = 0; i < claims.size(); i += 1 + random() % 2) {
    claims[i].signature[i < 100 ? i : random() % valid.signature.size()] ^= some_bit();
    claims[i].valid = false;
  }
  for (size_t i = 0; i < 200; ++i) {
    claims.push_back({flipped(valid.key, i < 40 ? i : random() % valid.key.size(), some_bit()), text,
                      valid.signature, false});
  }
  claims.push_back(valid);
  expect_verdicts(kVerify, claims);
}

}  // namespace
}  // namespace lux::test
