// The vectors of RFC 9380, of Ethereum's BLS tests, and of EIP-2537.
#include <sstream>

#include "fixture.hpp"
#include "support/group.hpp"
#include "support/json.hpp"

namespace lux::test::to_curve {
namespace {

// From {"x": "0x..,0x..", "y": ...}, to the hex of LUX_POINTS_EIP2537.
std::string padded(const nlohmann::json& point) {
  std::string hex;
  for (const char* coordinate : {"x", "y"}) {
    std::istringstream parts(point.at(coordinate).get<std::string>());
    for (std::string part; std::getline(parts, part, ',');) hex += std::string(32, '0') + part.substr(2);
  }
  return hex;
}

TEST_P(HashToCurve, GivesThePointsOfRfc9380) {
  LUX_NEED_VECTORS("hash_to_curve");
  for (const Suite suite : kSuites) {
    const auto file =
        read_json("hash_to_curve/BLS12381" + suite.name().replace(2, 1, "_XMD_SHA-256_SSWU_") + "_.json");
    const auto tag = file.at("dst").get<std::string>();
    Batch batch;
    std::string expected;
    for (const auto& test : file.at("vectors")) {
      Batch alone;
      for (Batch* to : {&batch, &alone}) to->add(test.at("msg").get<std::string>());
      expected += padded(test.at("P"));
      EXPECT_EQ(to_hex(hash(suite, tag, alone.strings(), 1, LUX_POINTS_EIP2537)), padded(test.at("P")));
    }
    ASSERT_EQ(batch.count(), 5U);
    EXPECT_EQ(to_hex(hash(suite, tag, batch.strings(), 5, LUX_POINTS_EIP2537)), expected) << suite.name();
  }
}

// G2's NU suite expands to 128 bytes, which are one element to map.
TEST_P(HashToCurve, ExpandsAsRfc9380WithShortAndOversizeTags) {
  LUX_NEED_VECTORS("hash_to_curve");
  for (const std::string tag_size : {"38", "256"}) {
    const auto file = read_json("hash_to_curve/expand_message_xmd_SHA256_" + tag_size + ".json");
    Batch batch;
    Bytes elements;
    for (const auto& test : file.at("tests")) {
      const Bytes uniform = from_hex(test.at("uniform_bytes").get<std::string>());
      if (uniform.size() != element_bytes(kG2)) continue;
      batch.add(test.at("msg").get<std::string>());
      for (const size_t at : {0, LUX_MAP_INTEGER_BYTES}) {
        elements.resize(elements.size() + LUX_MAP_INTEGER_BYTES);
        (Number::from_big_endian({&uniform[at], LUX_MAP_INTEGER_BYTES}) % Group::of(kG1).prime)
            .to_big_endian(std::span(elements).last(LUX_MAP_INTEGER_BYTES));
      }
    }
    ASSERT_EQ(batch.count(), 5U);
    EXPECT_TRUE(same_points(kG2, hash({kG2, false}, file.at("DST").get<std::string>(), batch.strings(), 5),
                            expected_maps(kG2, elements)));
  }
}

TEST_P(HashToCurve, GivesThePointsOfEthereumsBlsTests) {
  LUX_NEED_VECTORS("bls_signatures");
  Batch batch;
  std::string expected;
  for (const auto& test : read_json("bls_signatures/hash_to_G2.json")) {
    batch.add(test.at("input").at("msg").get<std::string>());
    expected += padded(test.at("output"));
  }
  ASSERT_EQ(batch.count(), 4U);
  EXPECT_EQ(to_hex(hash({kG2, true}, "QUUX-V01-CS02-with-BLS12381G2_XMD:SHA-256_SSWU_RO_", batch.strings(), 4,
                        LUX_POINTS_EIP2537)),
            expected);
}

TEST_P(HashToCurve, MapsAsEip2537) {
  LUX_NEED_VECTORS("bls12_381");
  for (const LuxGroup group : {kG1, kG2}) {
    const std::string file = group == kG1 ? "map_fp_to_G1_bls.json" : "map_fp2_to_G2_bls.json";
    const auto valid = read_json("bls12_381/" + file);
    ASSERT_EQ(valid.size(), 5U);
    for (const auto& test : valid) {
      EXPECT_EQ(to_hex(map(group, from_hex(test.at("Input").get<std::string>()), LUX_POINTS_EIP2537)),
                test.at("Expected").get<std::string>());
    }

    size_t refusals = 0;
    for (const auto& test : read_json("bls12_381/fail-" + file)) {
      const Bytes input = from_hex(test.at("Input").get<std::string>());
      if (input.size() > element_bytes(group)) continue;  // A buffer may be larger than needed.
      const Bytes out(256);
      EXPECT_TRUE(refused(
          lux_map_to_curve(gpu, group, whole(input), 1, {whole(out), LUX_POINTS_EIP2537, 0}, {}, nullptr),
          "lux_map_to_curve", "elements"));
      ++refusals;
    }
    EXPECT_EQ(refusals, 4U);
  }
}

}  // namespace
}  // namespace lux::test::to_curve
