// The generator and the samplers, whose results the public calls hide behind fresh seeds.
#include "math/fhe/keystream.hpp"
#include "math/fhe/noise.hpp"
#include "support/bytes.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

using namespace math::fhe;

// The vectors' message of 8 bytes is 0 to 7, which is a counter's first value.
TEST(Keystream, IsKeyedBlake3OfItsCounter) {
  LUX_NEED_VECTORS("blake3/test_vectors.json");
  const nlohmann::json vectors = read_json("blake3/test_vectors.json");
  uint32_t key[kKeystreamKeyWords];
  std::memcpy(key, vectors["key"].get<std::string>().data(), sizeof key);
  const nlohmann::json& eight = vectors["cases"][8];
  ASSERT_EQ(eight["input_len"], 8);
  const std::string expected = eight["keyed_hash"].get<std::string>().substr(0, 64);

  // Started a little earlier, the stream has that digest in each lane in turn.
  constexpr uint64_t kMessage = 0x0706050403020100;
  for (size_t before = 0; before < 8; ++before) {
    uint64_t counter = kMessage - before, words[35]{};
    keystream(key, counter, std::span(words).first(33));
    Bytes digest(32);
    for (size_t i = 0; i < 8; ++i) {
      std::memcpy(&digest[4 * i],
                  reinterpret_cast<uint8_t*>(words) + before / 4 * 128 + 16 * i + before % 4 * 4, 4);
    }
    EXPECT_EQ(to_hex(digest), expected);
    EXPECT_EQ(counter, kMessage - before + 12);
    EXPECT_TRUE(words[32] != 0 && words[33] == 0);
  }
}

TEST(Noise, TUniformHasHalfTheWeightOnItsEnds) {
  std::vector<int64_t> values(8);
  for (uint64_t top = 0; top < 8; ++top) values[top] = static_cast<int64_t>(t_uniform(top << 61 | 12345, 1));
  EXPECT_EQ(values, (std::vector<int64_t>{-2, -1, -1, 0, 0, 1, 1, 2}));
}

TEST(Noise, GaussianIsBoxAndMullers) {
  Random random(1);
  for (const double bits : {3.0, 46.0, 58.0}) {
    uint64_t seen = 0;
    for (int trial = 0; trial < 100000; ++trial) {
      const uint64_t first = random() >> trial % 64, second = random();
      const long double uniform = static_cast<long double>(first >> 1 | 1) * 0x1p-63L;
      const long double angle = static_cast<int64_t>(second) * 0x1p-64L * std::numbers::pi_v<long double>;
      const long double expected = std::exp2(bits) * std::sqrt(-2 * std::log(uniform)) * std::sin(angle);
      const uint64_t got = Gaussian(bits)(first, second);
      ASSERT_LE(std::abs(static_cast<int64_t>(got) - expected), 0.5 + std::exp2(bits - 42)) << first;
      seen |= uint64_t{1} << got % 64;
    }
    EXPECT_EQ(seen, UINT64_MAX) << "the low bits are not all random";
  }
}

}  // namespace
}  // namespace lux::test
