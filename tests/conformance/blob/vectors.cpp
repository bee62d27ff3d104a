// c-kzg's reference cases.
#include "conformance/blob/fixture.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

using Json = nlohmann::json;

Bytes hex(const Json& text) { return from_hex(text.get<std::string>()); }

struct Case {
  std::string name;
  Bytes blob, commitment, z, y, proof;
  Json output;
};

// A call has no length for each item, so an input that is too long is not a case. Those that are too short
// are left out too unless `with_short`, since they are bad arguments.
std::vector<Case> cases_of(const std::string& operation, size_t expected, bool with_short = false) {
  std::vector<Case> cases;
  const Json all = read_json("kzg4844/" + operation + ".json");
  EXPECT_EQ(all.size(), expected);
  for (const Json& each : all) {
    Json input = each.at("input");
    if (input.contains("blob_file")) {
      std::string digits;
      std::ifstream(vector_path("kzg4844/" + input["blob_file"].get<std::string>())) >> digits;
      input["blob"] = digits;
    }
    bool fits = true;
    const auto read = [&](const char* name, size_t size) {
      if (!input.contains(name)) return Bytes{};
      Bytes bytes = hex(input[name]);
      fits = fits && (bytes.size() == size || (with_short && bytes.size() < size));
      return bytes;
    };
    const Case found{each.at("name"),
                     read("blob", LUX_ETH_BLOB_BYTES),
                     read("commitment", LUX_ETH_G1_BYTES),
                     read("z", LUX_ETH_ELEMENT_BYTES),
                     read("y", LUX_ETH_ELEMENT_BYTES),
                     read("proof", LUX_ETH_G1_BYTES),
                     each.at("output")};
    EXPECT_TRUE(fits || found.output.is_null()) << found.name;
    if (fits) cases.push_back(found);
  }
  return cases;
}

Bytes point_or_none(const Json& output) { return output.is_null() ? Bytes{} : hex(output); }

Bytes verdict_of(const Case& each) { return {static_cast<uint8_t>(each.output == true)}; }

TEST_P(Blobs, CommitmentsMatchTheVectors) {
  for (const Case& each : cases_of("blob_to_kzg_commitment", 11, true)) {
    EXPECT_EQ(commit(each.blob), point_or_none(each.output)) << each.name;
  }
}

// The valid cases go in one call.
TEST_P(Blobs, PointProofsMatchTheVectors) {
  Bytes blobs, zs;
  Opened expected;
  for (const Case& each : cases_of("compute_kzg_proof", 52, true)) {
    if (each.output.is_null()) {
      EXPECT_EQ(open(each.blob, each.z).proofs, Bytes{}) << each.name;
      continue;
    }
    append(blobs, each.blob);
    append(zs, each.z);
    append(expected.proofs, hex(each.output[0]));
    append(expected.ys, hex(each.output[1]));
  }
  const Opened opened = open(blobs, zs, zs.size() / LUX_ETH_ELEMENT_BYTES);
  EXPECT_EQ(to_hex(opened.proofs), to_hex(expected.proofs));
  EXPECT_EQ(to_hex(opened.ys), to_hex(expected.ys));
}

TEST_P(Blobs, BlobProofsMatchTheVectors) {
  for (const Case& each : cases_of("compute_blob_kzg_proof", 15, true)) {
    EXPECT_EQ(prove(each.blob, each.commitment), point_or_none(each.output)) << each.name;
  }
}

TEST_P(Blobs, PointVerdictsMatchTheVectorsAloneAndTogether) {
  PointClaims all;
  Bytes expected;
  for (const Case& each : cases_of("verify_kzg_proof", 122)) {
    EXPECT_EQ(verify(PointClaims{each.commitment, each.z, each.y, each.proof}), verdict_of(each))
        << each.name;
    append(all.commitments, each.commitment);
    append(all.zs, each.z);
    append(all.ys, each.y);
    append(all.proofs, each.proof);
    append(expected, verdict_of(each));
  }
  EXPECT_EQ(verify(all), expected);
}

TEST_P(Blobs, BlobVerdictsMatchTheVectorsAloneAndTogether) {
  BlobClaims all;
  Bytes expected;
  for (const Case& each : cases_of("verify_blob_kzg_proof", 29)) {
    EXPECT_EQ(verify(BlobClaims{each.blob, each.commitment, each.proof}), verdict_of(each)) << each.name;
    append(all.blobs, each.blob);
    append(all.commitments, each.commitment);
    append(all.proofs, each.proof);
    append(expected, verdict_of(each));
  }
  EXPECT_EQ(verify(all), expected);
}

// Its input is the commitment's hash, z, y, the commitment and the proof.
TEST_P(Blobs, ThePointEvaluationPrecompilesCaseHolds) {
  const Bytes input = hex(read_json("kzg4844/pointEvaluation.json").at(0).at("Input"));
  const auto part = [&](ptrdiff_t at, ptrdiff_t size) {
    return Bytes(input.begin() + at, input.begin() + at + size);
  };
  EXPECT_EQ(verify(PointClaims{part(96, 48), part(32, 32), part(64, 32), part(144, 48)}), Bytes{1});
}

}  // namespace
}  // namespace lux::test
