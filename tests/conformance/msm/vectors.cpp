#include <fstream>
#include <nlohmann/json.hpp>

#include "fixture.hpp"

namespace lux::test {
namespace {

nlohmann::json read_json(const std::string& relative) {
  return nlohmann::json::parse(std::ifstream(vector_path(relative)));
}

TEST_P(Msm, TheContractsGenerators) {
  LUX_NEED_VECTORS("contract/curves.json");
  const auto generators = read_json("contract/curves.json").at("generators");
  const Bytes five = Terms(Pool::in_subgroup(LUX_GROUP_BN254_G1), {}, {5}).scalar_bytes();
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    if (group.is_edwards()) continue;
    const Bytes point = from_hex(generators.at(group.name).at("affine").get<std::string>());
    EXPECT_EQ(point, group.bytes(group.generator, LUX_POINTS_AFFINE));
    EXPECT_EQ(sum(group, plain(host(five)), affine(host(point)), 1),
              generators.at(group.name).at("jacobian_times_5").get<std::string>());
  }
}

// The first test of RFC 8032, section 7.1: the clamped half of SHA-512 of the seed gives the public key.
TEST_P(Msm, AnEd25519PublicKey) {
  const Bytes base = from_hex("58" + std::string(62, '6'));
  const Bytes scalar = from_hex("307c83864f2833cb427a2ef1c00a013cfdff2768d980c0a3a520f006904de94f");
  EXPECT_EQ(sum(Group::of(LUX_GROUP_ED25519), plain(host(scalar)), affine(host(base)), 1),
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");
}

}  // namespace
}  // namespace lux::test
