// The public vectors of the EVM's precompiles and of Ethereum's BLS signatures, and the contract's points.
#include <algorithm>
#include <optional>

#include "fixture.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

enum class Precompile { kAdd, kMul, kMsm, kPairing };

// What an EVM does around the calls. Sums and pairings stop after their points are accepted.
class Evm {
 public:
  Evm(LuxGPU* gpu, LuxGroup group, LuxPointFormat format)
      : gpu_(gpu), group_(group), format_(format), size_(lux_point_bytes(group, format)) {}

  // Nothing if the input is refused.
  std::optional<Bytes> run(Precompile precompile, Bytes input) const {
    const LuxGroup g2 = format_ == LUX_POINTS_EIP196 ? LUX_GROUP_BN254_G2 : LUX_GROUP_BLS12_381_G2;
    const size_t item = precompile == Precompile::kAdd       ? 2 * size_
                        : precompile == Precompile::kPairing ? 3 * size_
                                                             : size_ + LUX_SCALAR_BYTES;
    const bool single = precompile == Precompile::kAdd || precompile == Precompile::kMul;
    if (single && format_ == LUX_POINTS_EIP196) input.resize(item);
    const size_t count = input.size() / item;
    if (input.size() % item != 0 || (single && count != 1) || (count == 0 && format_ != LUX_POINTS_EIP196))
      return std::nullopt;

    const auto at = [&](size_t offset) {
      return LuxPoints{lux_buffer_slice(in_host(input), offset, input.size() - offset), format_, item};
    };
    Bytes result(single ? size_ : 0);
    LuxError status = LUX_OK;
    if (precompile == Precompile::kAdd) {
      status = lux_points_add(gpu_, group_, at(0), at(size_), 1, dense(result, format_), nullptr);
    } else {
      status = lux_points_check(gpu_, group_, at(0), count, {}, nullptr);
    }
    if (status == LUX_OK && precompile == Precompile::kPairing)
      status = lux_points_check(gpu_, g2, at(size_), count, {}, nullptr);
    if (status == LUX_OK && precompile == Precompile::kMul) {
      const Bytes scalar(input.rbegin(), input.rbegin() + LUX_SCALAR_BYTES);
      status = lux_points_mul(gpu_, group_, at(0), plain_scalars(scalar), 1, dense(result, format_), nullptr);
    }
    return status == LUX_OK ? std::optional(result) : std::nullopt;
  }

  void expect_file(Precompile precompile, const std::string& file, size_t cases) const {
    const auto tests = read_json(file);
    EXPECT_EQ(tests.size(), cases) << file;
    for (const auto& test : tests) {
      SCOPED_TRACE(test.at("Name").get<std::string>());
      const auto result = run(precompile, from_hex(test.at("Input").get<std::string>()));
      const std::string error = test.value("ExpectedError", ""), reason = lux_gpu_error(gpu_);
      ASSERT_EQ(result.has_value(), error.empty()) << reason;
      if (result && !result->empty()) {
        EXPECT_EQ(to_hex(*result), test.at("Expected").get<std::string>());
      }
      if (result || error == "invalid input length") continue;
      EXPECT_TRUE(
          reason.ends_with(error.ends_with("subgroup") ? "outside the subgroup" : "not a point of the curve"))
          << reason;
    }
  }

 private:
  LuxGPU* gpu_;
  LuxGroup group_;
  LuxPointFormat format_;
  size_t size_;
};

TEST_P(Curves, Eip196And197) {
  LUX_NEED_VECTORS("bn254");
  const Evm evm(gpu, LUX_GROUP_BN254_G1, LUX_POINTS_EIP196);
  evm.expect_file(Precompile::kAdd, "bn254/bn256Add.json", 16);
  evm.expect_file(Precompile::kAdd, "bn254/fail-bn256Add.json", 5);
  evm.expect_file(Precompile::kMul, "bn254/bn256ScalarMul.json", 19);
  evm.expect_file(Precompile::kMul, "bn254/fail-bn256ScalarMul.json", 4);
  evm.expect_file(Precompile::kPairing, "bn254/bn256Pairing.json", 14);
  evm.expect_file(Precompile::kPairing, "bn254/fail-bn256Pairing.json", 1);
}

TEST_P(Curves, Eip2537) {
  LUX_NEED_VECTORS("bls12_381");
  for (const LuxGroup group : {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BLS12_381_G2}) {
    const Evm evm(gpu, group, LUX_POINTS_EIP2537);
    const std::string ending = group == LUX_GROUP_BLS12_381_G1 ? "_G1_bls.json" : "_G2_bls.json";
    evm.expect_file(Precompile::kAdd, "bls12_381/add" + ending, 9);
    evm.expect_file(Precompile::kAdd, "bls12_381/fail-add" + ending, 7);
    evm.expect_file(Precompile::kMul, "bls12_381/mul" + ending, 11);
    evm.expect_file(Precompile::kMul, "bls12_381/fail-mul" + ending, 8);
    evm.expect_file(Precompile::kMsm, "bls12_381/fail-msm" + ending, 8);
  }
  const Evm evm(gpu, LUX_GROUP_BLS12_381_G1, LUX_POINTS_EIP2537);
  evm.expect_file(Precompile::kPairing, "bls12_381/pairing_check_bls.json", 15);
  evm.expect_file(Precompile::kPairing, "bls12_381/fail-pairing_check_bls.json", 25);
}

TEST_P(Curves, EthereumsKeysAndSignatures) {
  LUX_NEED_VECTORS("bls_signatures");
  for (const bool is_g2 : {false, true}) {
    const Group& group = Group::of(is_g2 ? LUX_GROUP_BLS12_381_G2 : LUX_GROUP_BLS12_381_G1);
    const auto tests = read_json(is_g2 ? "bls_signatures/deserialization_G2.json"
                                       : "bls_signatures/deserialization_G1.json");
    EXPECT_EQ(tests.size(), is_g2 ? 15 : 13);
    for (const auto& test : tests) {
      const Bytes bytes = from_hex(test.at("input").at(is_g2 ? "signature" : "pubkey").get<std::string>());
      const bool accepted = bytes.size() == lux_point_bytes(group.id, LUX_POINTS_ZCASH_COMPRESSED) &&
                            check(group, bytes, LUX_POINTS_ZCASH_COMPRESSED) == Bytes{1};
      EXPECT_EQ(accepted, test.at("output").get<bool>()) << test.at("name").get<std::string>();
    }
  }
}

TEST_P(Curves, TheContractsGenerators) {
  LUX_NEED_VECTORS("contract/curves.json");
  const auto generators = read_json("contract/curves.json").at("generators");
  for (const LuxGroup id : kGroups) {
    const Group& group = Group::of(id);
    if (group.is_edwards()) continue;
    const auto bytes = [&](const char* key) {
      return from_hex(generators.at(group.name).at(key).get<std::string>());
    };
    const Bytes g = convert(group, bytes("affine"), LUX_POINTS_AFFINE, LUX_POINTS_JACOBIAN).points;
    const Bytes four = multiply(group, g, scalar_bytes(4), LUX_POINTS_JACOBIAN);
    EXPECT_EQ(add(group, four, g, LUX_POINTS_JACOBIAN), bytes("jacobian_times_5")) << group.name;
    EXPECT_EQ(multiply(group, g, scalar_bytes(5), LUX_POINTS_JACOBIAN), bytes("jacobian_times_5"))
        << group.name;
  }
}

}  // namespace
}  // namespace lux::test
