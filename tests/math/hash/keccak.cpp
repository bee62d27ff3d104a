#include "math/hash/keccak.hpp"

#include <bit>
#include <cstring>

#include "support/known_answers.hpp"

namespace lux::test {
namespace {

// FIPS 202, section 4. `suffix` is the domain's bits and the first of the padding.
Bytes sponge(size_t rate, uint8_t suffix, Bytes message, size_t output_size) {
  message.push_back(suffix);
  message.resize((message.size() + rate - 1) / rate * rate);
  message.back() |= 0x80;
  math::keccak::State<uint64_t> state{};
  auto* bytes = reinterpret_cast<uint8_t*>(state.data());
  Bytes output;
  for (size_t at = 0; output.size() < output_size; at += rate) {
    for (size_t i = 0; i < rate && at < message.size(); ++i) bytes[i] ^= message[at + i];
    math::keccak::permute(state);
    if (at + rate >= message.size()) output.insert(output.end(), bytes, bytes + rate);
  }
  output.resize(output_size);
  return output;
}

TEST(Keccak, ThePermutationGivesTheFips202Functions) {
  LUX_NEED_VECTORS("sha3");
  const struct {
    std::string name;
    size_t rate;
    uint8_t suffix;
  } functions[] = {
      {"SHA3-256", 136, 0x06}, {"SHA3-512", 72, 0x06}, {"SHAKE128", 168, 0x1F}, {"SHAKE256", 136, 0x1F}};
  for (const auto& [name, rate, suffix] : functions) {
    const std::vector<KnownAnswer> answers = read_known_answers("sha3/ShortMsgKAT_" + name + ".txt");
    ASSERT_EQ(answers.size(), 256) << name;
    for (const auto& [message, output] : answers) {
      ASSERT_GE(output.size(), 32);
      ASSERT_EQ(sponge(rate, suffix, message, output.size()), output)
          << name << " of " << message.size() << " bytes";
    }
  }
}

template <size_t Words>
void expect_hash_words_to_be_the_sponge() {
  Random random(Words);
  const Bytes message = random_bytes(random, 8 * Words);
  std::array<uint64_t, Words> words{};
  std::memcpy(words.data(), message.data(), message.size());
  const auto digest = std::bit_cast<std::array<uint8_t, 32>>(math::keccak::hash_words(words));
  EXPECT_EQ(to_hex(digest), to_hex(sponge(136, 0x01, message, 32))) << Words << " words";
}

TEST(Keccak, HashWordsIsKeccak256) {
  expect_hash_words_to_be_the_sponge<8>();
  expect_hash_words_to_be_the_sponge<16>();  // Both ends of the padding fall in one word.
}

}  // namespace
}  // namespace lux::test
