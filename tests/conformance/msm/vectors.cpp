#include <lux/gpu/zk/curve.h>

#include <algorithm>

#include "fixture.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

// EIP-2537's precompile, whose input is points that are each followed by a big-endian scalar.
class MsmPrecompile : public Msm {
 protected:
  static size_t term_bytes(LuxGroup id) { return lux_point_bytes(id, LUX_POINTS_EIP2537) + LUX_SCALAR_BYTES; }

  // Decodes the points and checks their subgroup.
  LuxError decode(LuxGroup id, const Bytes& input, Bytes& points) {
    const size_t count = input.size() / term_bytes(id);
    points.resize(count * lux_point_bytes(id, LUX_POINTS_AFFINE));
    return lux_points_convert(gpu, id, {host(input), LUX_POINTS_EIP2537, term_bytes(id)}, count, 0,
                              affine(host(points)), {}, nullptr);
  }

  void expect_answer(LuxGroup id, const Bytes& input, const Bytes& answer) {
    const Group& group = Group::of(id);
    const size_t count = input.size() / term_bytes(id);
    Bytes points, scalars(count * LUX_SCALAR_BYTES);
    ASSERT_OK(decode(id, input, points));
    for (size_t i = 0; i < count; ++i) {
      const uint8_t* end = input.data() + (i + 1) * term_bytes(id);
      std::reverse_copy(end - LUX_SCALAR_BYTES, end, &scalars[i * LUX_SCALAR_BYTES]);
    }
    const std::string result = sum(group, plain(host(scalars)), affine(host(points)), count);
    const Bases bases = make_bases(group, affine(host(points)), count, kAmple);
    EXPECT_EQ(sums(group, bases, 0, count, plain(host(scalars)), 1), result);

    const Bytes encoded(answer.size(), kPoison);
    ASSERT_OK(lux_points_convert(gpu, id, {host(from_hex(result)), LUX_POINTS_JACOBIAN, 0}, 1, 0,
                                 {host(encoded), LUX_POINTS_EIP2537, 0}, {}, nullptr));
    EXPECT_EQ(to_hex(encoded), to_hex(answer));
  }
};
LUX_ON_EVERY_TARGET(MsmPrecompile);

TEST_P(MsmPrecompile, ValidInputs) {
  LUX_NEED_VECTORS("bls12_381");
  for (const auto& [file, id, size] : {std::tuple{"msm_G1_bls.json", LUX_GROUP_BLS12_381_G1, 27},
                                       {"msm_G2_bls.json", LUX_GROUP_BLS12_381_G2, 14},
                                       {"blsG2MultiExp.json", LUX_GROUP_BLS12_381_G2, 15}}) {
    const auto cases = read_json(std::string("bls12_381/") + file);
    ASSERT_EQ(cases.size(), size);
    for (const auto& entry : cases) {
      SCOPED_TRACE(entry.at("Name").get<std::string>());
      expect_answer(id, from_hex(entry.at("Input").get<std::string>()),
                    from_hex(entry.at("Expected").get<std::string>()));
    }
  }
}

TEST_P(MsmPrecompile, InvalidInputs) {
  LUX_NEED_VECTORS("bls12_381");
  for (const auto& [file, id] : {std::pair{"fail-msm_G1_bls.json", LUX_GROUP_BLS12_381_G1},
                                 {"fail-msm_G2_bls.json", LUX_GROUP_BLS12_381_G2}}) {
    const auto cases = read_json(std::string("bls12_381/") + file);
    ASSERT_EQ(cases.size(), 8);
    for (const auto& entry : cases) {
      SCOPED_TRACE(entry.at("Name").get<std::string>());
      const Bytes input = from_hex(entry.at("Input").get<std::string>());
      Bytes points;
      // The length is the caller's to check.
      if (entry.at("ExpectedError") == "invalid input length") {
        EXPECT_TRUE(input.empty() || input.size() % term_bytes(id) != 0);
      } else {
        EXPECT_TRUE(refused(decode(id, input, points), "lux_points_convert", "points["));
      }
    }
  }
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
