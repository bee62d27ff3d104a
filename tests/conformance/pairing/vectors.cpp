// The public vectors of the EVM's pairing checks, and the contract's values.
#include "fixture.hpp"
#include "support/json.hpp"

namespace lux::test {
namespace {

struct Precompile {
  LuxCurve curve;
  LuxPointFormat format;
  std::vector<std::pair<const char*, size_t>> files;  // with their numbers of cases
};

// Each case alone, and then all in one call. The lengths that the EVM refuses never reach the library.
void expect_cases(LuxGPU* gpu, const Precompile& precompile) {
  const size_t g1_bytes = lux_point_bytes(static_cast<LuxGroup>(precompile.curve), precompile.format);
  const size_t pair_bytes = 3 * g1_bytes;
  const auto call = [&](auto function, const Bytes& input, LuxRuns pairs, size_t count, const Bytes& out) {
    const auto from = [&](size_t offset) {
      return LuxPoints{lux_buffer_slice(in_host(input), offset, input.size() - offset), precompile.format,
                       pair_bytes};
    };
    return function(gpu, precompile.curve, from(0), from(g1_bytes), pairs, count, in_host(out), nullptr);
  };

  Bytes all, expected;
  std::vector<uint64_t> offsets{0};
  for (const auto& [file, cases] : precompile.files) {
    const auto tests = read_json(file);
    EXPECT_EQ(tests.size(), cases) << file;
    for (const auto& test : tests) {
      SCOPED_TRACE(test.at("Name").get<std::string>());
      const std::string error = test.value("ExpectedError", "");
      if (error == "invalid input length") continue;
      const Bytes input = from_hex(test.at("Input").get<std::string>());
      expected.push_back(error.empty() ? from_hex(test.at("Expected").get<std::string>()).back() : 0);
      append(all, input);
      offsets.push_back(all.size() / pair_bytes);

      const LuxRuns pairs{{}, input.size() / pair_bytes};
      const Bytes verdict{2}, value(LUX_BLS12_381_GT_BYTES);
      ASSERT_EQ(call(lux_pairing_check, input, pairs, 1, verdict), LUX_OK) << lux_gpu_error(gpu);
      EXPECT_EQ(verdict[0], expected.back());
      ASSERT_EQ(call(lux_pairing, input, pairs, 1, value),
                error.empty() ? LUX_OK : LUX_ERROR_INVALID_ARGUMENT);
      const std::string reason = lux_gpu_error(gpu);
      EXPECT_TRUE(error.empty() || reason.ends_with(error.ends_with("subgroup") ? "outside the subgroup"
                                                                                : "not a point of the curve"))
          << reason;
    }
  }
  const Bytes found(expected.size(), 2);
  ASSERT_EQ(call(lux_pairing_check, all, runs_of(offsets), found.size(), found), LUX_OK)
      << lux_gpu_error(gpu);
  EXPECT_EQ(found, expected);
}

TEST_P(Pairings, Eip197) {
  LUX_NEED_VECTORS("bn254");
  expect_cases(gpu, {LUX_CURVE_BN254,
                     LUX_POINTS_EIP196,
                     {{"bn254/fail-bn256Pairing.json", 1}, {"bn254/bn256Pairing.json", 14}}});
}

TEST_P(Pairings, Eip2537) {
  LUX_NEED_VECTORS("bls12_381");
  expect_cases(gpu,
               {LUX_CURVE_BLS12_381,
                LUX_POINTS_EIP2537,
                {{"bls12_381/fail-pairing_check_bls.json", 25}, {"bls12_381/pairing_check_bls.json", 15}}});
}

TEST_P(Pairings, TheContractsValues) {
  LUX_NEED_VECTORS("contract/curves.json");
  const auto contract = read_json("contract/curves.json");
  const Group& group = Group::of(LUX_GROUP_BLS12_381_G1);
  const Bytes q = from_hex(contract.at("generators").at("bls12_381_g2").at("affine").get<std::string>());
  const auto& tests = contract.at("bls12_381_pairing_of_kG1_and_G2");
  EXPECT_EQ(tests.size(), 3);
  for (const auto& test : tests) {
    const Number k = Number::hex(test.at("k_big_endian").get<std::string>());
    Bytes g1 = group.bytes(group.times_generator(k), LUX_POINTS_AFFINE), g2 = q;
    for (const size_t count : {1, 2}) {
      Bytes value(LUX_BLS12_381_GT_BYTES);
      ASSERT_OK(lux_bls12_381_pairing(gpu, g1.data(), g2.data(), value.data(), count));
      EXPECT_EQ(to_hex(value), test.at("output").get<std::string>());
      append(g1, group.bytes(group.identity(), LUX_POINTS_AFFINE));
      append(g2, q);
    }
  }
}

}  // namespace
}  // namespace lux::test
