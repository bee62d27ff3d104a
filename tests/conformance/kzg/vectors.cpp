// EIP-4844's vectors, with the setup's monomial points. A blob becomes coefficients by an inverse NTT.
#include <lux/gpu/zk/curve.h>
#include <lux/gpu/zk/polynomial.h>

#include <algorithm>

#include "../curve/fixture.hpp"
#include "fixture.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

constexpr LuxCurve kCurve = LUX_CURVE_BLS12_381;
constexpr size_t kBlobElements = 4096;

Bytes bytes_of(const nlohmann::json& text) { return from_hex(text.get<std::string>()); }

Bytes reversed(Bytes bytes) {
  std::ranges::reverse(bytes);
  return bytes;
}

// A bad point stays bad, and one outside the subgroup stays there.
Bytes decompressed(LuxGPU* gpu, LuxGroup group, const Bytes& points, LuxPointFormat format) {
  const Bytes verdicts(points.size() / lux_point_bytes(group, LUX_POINTS_ZCASH_COMPRESSED));
  Bytes out(verdicts.size() * lux_point_bytes(group, format));
  EXPECT_EQ(lux_points_convert(gpu, group, dense(points, LUX_POINTS_ZCASH_COMPRESSED), verdicts.size(),
                               LUX_POINTS_ANY_SUBGROUP, dense(out, format), in_host(verdicts), nullptr),
            LUX_OK);
  return out;
}

Bytes jacobian(LuxGPU* gpu, const nlohmann::json& text) {
  return decompressed(gpu, LUX_GROUP_BLS12_381_G1, bytes_of(text), LUX_POINTS_JACOBIAN);
}

Bytes coefficients_of(LuxGPU* gpu, const nlohmann::json& test) {
  std::string text;
  std::ifstream(vector_path("kzg4844/" + test.at("input").at("blob_file").get<std::string>())) >> text;
  Bytes blob = from_hex(text);
  for (auto element = blob.begin(); element != blob.end(); element += LUX_SCALAR_BYTES)
    std::reverse(element, element + LUX_SCALAR_BYTES);
  LuxNttOptions options{};
  options.field = LUX_FIELD_BLS12_381_FR;
  options.size = kBlobElements;
  options.inverse = true;
  options.input_order = LUX_NTT_BIT_REVERSED;
  LuxNttPlan* plan = nullptr;
  EXPECT_EQ(lux_ntt_plan_create(gpu, &options, &plan), LUX_OK);
  EXPECT_EQ(lux_ntt(gpu, plan, in_host(blob), 1, in_host(blob), nullptr), LUX_OK);
  lux_ntt_plan_destroy(plan);
  return blob;
}

TEST_P(Kzg, EthereumsCommitmentsAndProofs) {
  LUX_NEED_VECTORS("kzg4844");
  const auto setup = read_json("kzg4844/trusted_setup.json");
  Bytes compressed;
  for (const auto& point : setup.at("g1_monomial")) append(compressed, bytes_of(point));
  const Bytes srs = decompressed(gpu, LUX_GROUP_BLS12_381_G1, compressed, LUX_POINTS_AFFINE);
  size_t valid = 0;
  for (const auto& test : read_json("kzg4844/blob_to_kzg_commitment.json")) {
    if (test.at("output").is_null()) continue;
    EXPECT_EQ(commit(kCurve, coefficients_of(gpu, test), srs), jacobian(gpu, test.at("output"))) << valid;
    ++valid;
  }
  for (const auto& test : read_json("kzg4844/compute_kzg_proof.json")) {
    if (test.at("output").is_null()) continue;
    const Bytes z = reversed(bytes_of(test.at("input").at("z")));
    EXPECT_EQ(open(kCurve, coefficients_of(gpu, test), srs, z), jacobian(gpu, test.at("output").at(0)))
        << valid;
    ++valid;
  }
  EXPECT_EQ(valid, 7 + 42);
}

// What c-kzg refuses is false here, if it has the right length.
TEST_P(Kzg, EthereumsVerdicts) {
  LUX_NEED_VECTORS("kzg4844");
  const Bytes tau = decompressed(gpu, LUX_GROUP_BLS12_381_G2,
                                 bytes_of(read_json("kzg4844/trusted_setup.json").at("g2_monomial").at(1)),
                                 LUX_POINTS_AFFINE);
  size_t checked = 0;
  for (const auto& test : read_json("kzg4844/verify_kzg_proof.json")) {
    const auto& input = test.at("input");
    const Bytes z = reversed(bytes_of(input.at("z"))), y = reversed(bytes_of(input.at("y")));
    if (bytes_of(input.at("commitment")).size() != 48 || bytes_of(input.at("proof")).size() != 48 ||
        z.size() != LUX_SCALAR_BYTES || y.size() != LUX_SCALAR_BYTES)
      continue;
    EXPECT_EQ(
        verify(kCurve, {jacobian(gpu, input.at("commitment")), jacobian(gpu, input.at("proof")), z, y, tau}),
        test.at("output") == true)
        << test.at("name").get<std::string>();
    ++checked;
  }
  EXPECT_EQ(checked, 114);
}

}  // namespace
}  // namespace lux::test
