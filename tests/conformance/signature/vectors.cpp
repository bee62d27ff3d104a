#include <algorithm>

#include "fixture.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

// The precompile's input is hash, v, r, s. Its v has 32 bytes, and an EVM lets only 27 and 28 through.
LuxEcrecoverInput from_precompile(const std::string& hex) {
  const Bytes bytes = from_hex(hex);
  LuxEcrecoverInput input{};
  std::memcpy(input.msg_hash, bytes.data(), 32);
  std::memcpy(input.r, &bytes[64], 32);
  std::memcpy(input.s, &bytes[96], 32);
  const bool fits = std::all_of(&bytes[32], &bytes[63], [](uint8_t byte) { return byte == 0; });
  input.v = fits ? bytes[63] : 2;
  return input;
}

TEST_P(Ecrecover, GethVectors) {
  LUX_NEED_VECTORS("ecrecover/ecRecover.json");
  const auto cases = read_json("ecrecover/ecRecover.json");
  ASSERT_EQ(cases.size(), 5);
  for (const auto& entry : cases) {
    const LuxEcrecoverOutput found = recover({from_precompile(entry["Input"])}).addresses[0];
    EXPECT_EQ(found.valid != 0 ? std::string(24, '0') + to_hex(found.address) : "",
              entry["Expected"].get<std::string>());
  }
}

TEST_P(Ecrecover, BesuVectors) {
  LUX_NEED_VECTORS("ecrecover/besu_ecrecover.json");
  const auto cases = read_json("ecrecover/besu_ecrecover.json");
  Inputs inputs;
  for (const auto& entry : cases) inputs.push_back(from_precompile(entry["input"]));
  ASSERT_EQ(inputs.size(), 36);
  const Recovered found = recover(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const bool valid = cases[i]["status"] == 0;
    EXPECT_EQ(found.addresses[i].valid, valid) << i;
    EXPECT_EQ(to_hex(found.keys[i]), valid ? cases[i]["result"].get<std::string>() : to_hex(Key{})) << i;
  }
}

TEST_P(Ecrecover, MainnetSenders) {
  LUX_NEED_VECTORS("ethereum_mainnet");
  Inputs inputs;
  std::vector<std::string> senders;
  for (const auto& file : std::filesystem::directory_iterator(vector_path("ethereum_mainnet"))) {
    const auto block = read_json("ethereum_mainnet" / file.path().filename());
    for (const auto& transaction : block["transactions"]) {
      LuxEcrecoverInput& input = inputs.emplace_back();
      Number::hex(transaction["r"].get<std::string>()).to_big_endian(input.r);
      Number::hex(transaction["s"].get<std::string>()).to_big_endian(input.s);
      Number::hex(transaction["signing_hash"].get<std::string>()).to_big_endian(input.msg_hash);
      input.v = transaction["y_parity"];
      senders.push_back(transaction["from"]);
    }
  }
  ASSERT_EQ(inputs.size(), 351);
  const Recovered found = recover(inputs, LUX_ECRECOVER_LOW_S);
  for (size_t i = 0; i < inputs.size(); ++i) EXPECT_EQ("0x" + to_hex(found.addresses[i].address), senders[i]);
}

}  // namespace
}  // namespace lux::test
