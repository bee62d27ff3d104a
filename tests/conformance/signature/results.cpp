// What ecrecover gives, beside libsecp256k1.
#include <algorithm>

#include "fixture.hpp"

namespace lux::test {
namespace {

using namespace secp256k1;

// The signature whose key is u1 G + u2 R, where R is k G.
LuxEcrecoverInput crafted(const Number& k, const Number& u1, const Number& u2) {
  const Key point = times_generator(k);
  const Number r = x_of(point);
  LuxEcrecoverInput input{};
  r.to_big_endian(input.r);
  (u2 * r % kOrder).to_big_endian(input.s);
  ((0 - u1 * r) % kOrder).to_big_endian(input.msg_hash);
  input.v = point.back() % 2;
  return input;
}

TEST_P(Ecrecover, EdgeCases) {
  LuxEcrecoverInput high_s = crafted(5, 6, 7), no_point = high_s;
  (kOrder - 9).to_big_endian(high_s.s);
  Number(5).to_big_endian(no_point.r);
  const Inputs inputs{high_s, no_point, crafted(5, 0 - Number(35), 7), crafted(5, 0, 7), crafted(5, 35, 7)};
  const Recovered found = recover(inputs);
  EXPECT_EQ(found.addresses[0].valid, 1);
  EXPECT_EQ(recover(inputs, LUX_ECRECOVER_LOW_S).addresses[0].valid, 0);
  EXPECT_EQ(hex_of(found.addresses[1]), hex_of(LuxEcrecoverOutput{})) << "r with no point";
  EXPECT_EQ(hex_of(found.addresses[2]), hex_of(LuxEcrecoverOutput{})) << "a key at infinity";
  EXPECT_EQ(found.keys[3], times_generator(35)) << "a zero digest";
  EXPECT_EQ(found.keys[4], times_generator(70)) << "u1 G = u2 R";
  expect_reference(inputs);
}

TEST_P(Ecrecover, EveryValueOfV) {
  Inputs inputs(256, crafted(3, 4, 5));
  for (size_t v = 0; v < inputs.size(); ++v) inputs[v].v = v;
  const Recovered found = recover(inputs);
  EXPECT_EQ(std::ranges::count(found.addresses, 1, &LuxEcrecoverOutput::valid), 4 + 221);
  EXPECT_EQ(found.keys[35], found.keys[0]);
  expect_reference(inputs);
}

TEST_P(Ecrecover, ValuesAtTheEndsOfTheirRanges) {
  const Number half = Number(2).inverse(kOrder);
  const std::vector<Number> values{0,
                                   1,
                                   2,
                                   half - 1,
                                   half,
                                   kOrder - 3,
                                   kOrder - 2,
                                   kOrder - 1,
                                   kOrder,
                                   kOrder + 2,
                                   kPrime + 1,
                                   kPrime,
                                   Number::power_of_two(256) - 1};
  Inputs inputs;
  for (const Number& r : values) {
    for (const Number& s : values) {
      for (const Number& digest : values) {
        LuxEcrecoverInput& input = inputs.emplace_back();
        r.to_big_endian(input.r);
        s.to_big_endian(input.s);
        digest.to_big_endian(input.msg_hash);
        input.v = inputs.size() % 2;
      }
    }
  }
  expect_reference(inputs);
  expect_reference(inputs, LUX_ECRECOVER_LOW_S);
}

// Multipliers for which some addition on the way meets its own term, that term's negative, or infinity.
TEST_P(Ecrecover, SumsThatMeetTheirTerms) {
  Inputs inputs;
  std::vector<Key> keys;
  const auto add = [&](const Number& k, const Number& u1, const Number& u2) {
    for (const Number& signed_u2 : {u2, 0 - u2}) {
      if (signed_u2 % kOrder == 0) continue;
      inputs.push_back(crafted(k, u1, signed_u2));
      keys.push_back(times_generator(u1 + signed_u2 * k));
    }
  };
  for (uint64_t small = 0; small < 66; ++small) {
    for (const uint64_t plain : {0, 1, 2}) add(11, 13, small * kLambda + plain);
    add(11, 13, small);
    add(1, 3, small);
  }
  for (int bit = 0; bit < 256; ++bit) {
    add(1, 1, Number::power_of_two(bit));
    add(1, Number::power_of_two(bit), Number::power_of_two(bit));
  }
  EXPECT_TRUE(recover(inputs).keys == keys);
  for (size_t i = 0; i < inputs.size(); ++i)
    ASSERT_EQ(recover({inputs[i]}).keys[0], keys[i]) << hex_of(inputs[i]);
}

TEST_P(Ecrecover, AnItemDoesNotDependOnItsBatch) {
  const Inputs inputs = mixed_inputs(300);
  const Recovered expected = reference(inputs, 0);
  for (const int threads : {1, 0}) {
    ASSERT_OK(lux_cpu_set_max_threads(threads));
    for (const ptrdiff_t count : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 17, 31, 33, 127, 128, 129, 130, 257, 300}) {
      expect_results({inputs.begin(), inputs.begin() + count}, 0, expected);
    }
  }
}

TEST_P(Ecrecover, RandomAndCorruptedInputs) {
  static const Inputs inputs = mixed_inputs(long_tests() ? 1'000'000 : 40'000);
  static const Recovered expected = reference(inputs, 0),
                         expected_low = reference(inputs, LUX_ECRECOVER_LOW_S);
  const size_t valid = std::ranges::count(expected.addresses, 1, &LuxEcrecoverOutput::valid);
  ASSERT_GT(valid, inputs.size() / 2);
  ASSERT_LT(valid, inputs.size() * 3 / 4);
  expect_results(inputs, 0, expected);
  expect_results(inputs, LUX_ECRECOVER_LOW_S, expected_low);
}

}  // namespace
}  // namespace lux::test
