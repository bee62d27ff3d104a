#include "fixture.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

Element element(const nlohmann::json& hex) {
  const std::string digits = hex.get<std::string>().substr(2);
  return Number::hex(std::string(64 - digits.size(), '0') + digits).limbs<Element>();
}

TEST_P(Poseidon, GnarkVectors) {
  LUX_NEED_VECTORS("poseidon2/bn254_t2_gnark.json");
  const auto file = read_json("poseidon2/bn254_t2_gnark.json");
  ASSERT_EQ(file.at("round_constants").size(), poseidon2::keys().size());
  for (size_t round = 0; round < poseidon2::keys().size(); ++round) {
    for (size_t lane = 0; lane < poseidon2::keys()[round].size(); ++lane) {
      EXPECT_EQ(poseidon2::keys()[round][lane].limbs<Element>(),
                element(file["round_constants"][round][lane]));
    }
  }

  Elements pairs, expected;
  for (const auto& entry : file.at("compression")) {
    pairs.insert(pairs.end(), {element(entry.at("left")), element(entry.at("right"))});
    expected.push_back(element(entry.at("output")));
  }
  // The calls show one lane of the permutation.
  for (const auto& entry : file.at("permutation")) {
    pairs.insert(pairs.end(), {element(entry.at("input")[0]), element(entry.at("input")[1])});
    const Number sum = Number::from_limbs(element(entry.at("output")[1])) + Number::from_limbs(pairs.back());
    expected.push_back((sum % poseidon2::order()).limbs<Element>());
  }
  ASSERT_EQ(expected.size(), 64);
  EXPECT_EQ(hash_rows(pairs, 2), expected);
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(hash_rows({pairs[2 * i], pairs[2 * i + 1]}, 2)[0], expected[i]) << i;
  }

  ASSERT_EQ(file.at("merkle_damgard").size(), 5);
  for (const auto& entry : file.at("merkle_damgard")) {
    Elements row(1);  // gnark's state starts at 0
    for (const auto& input : entry.at("input")) row.push_back(element(input));
    EXPECT_EQ(hash_rows(row, row.size())[0], element(entry.at("output")));
  }
}

TEST_P(Poseidon, TheContractsAnswers) {
  LUX_NEED_VECTORS("contract/poseidon2.json");
  const auto file = read_json("contract/poseidon2.json");
  const Elements out(1);
  ASSERT_EQ(file.at("H").size(), 3);
  for (const auto& entry : file.at("H")) {
    ASSERT_OK(lux_gpu_poseidon2(gpu, fr(out), fr({element(entry.at("a"))}), fr({element(entry.at("b"))}), 1));
    EXPECT_EQ(out[0], element(entry.at("out")));
  }
  ASSERT_EQ(file.at("merkle_root_of_1_to_n").size(), 5);
  for (const auto& [n, root] : file.at("merkle_root_of_1_to_n").items()) {
    Elements leaves;
    while (leaves.size() < std::stoul(n)) leaves.push_back({leaves.size() + 1});
    ASSERT_OK(lux_gpu_merkle_root(gpu, fr(out), fr(leaves), leaves.size()));
    EXPECT_EQ(out[0], element(root)) << n;
  }
}

}  // namespace
}  // namespace lux::test
