// The recodings and plans behind the multiples, also with the 32-bit limbs that only a GPU runs.
#include <gtest/gtest.h>

#include "math/curve/any_multiple.hpp"
#include "math/curve/bls12_381.hpp"
#include "math/curve/bn254.hpp"
#include "support/digits.hpp"
#include "support/group.hpp"
#include "support/vectors.hpp"

namespace lux::test {
namespace {

using namespace math;

Number number_of(const Constant& value) { return Number::from_limbs(value.digits<6>(64)); }

// Around the multiples of each power of `radix`, and random.
std::vector<Number> scalars_for(const Number& order, const Number& radix) {
  Random random(1);
  std::vector<Number> scalars;
  for (int i = 0; i < (long_tests() ? 100'000 : 300); ++i) {
    Number k = Number::random(random), unit = 1;
    for (int power = 0; power < i % 5; ++power) unit = unit * radix;
    k = (k % order) / unit * unit;
    for (const Number& near : {k - 1, k, k + 1}) scalars.push_back(near % order);
  }
  return scalars;
}

template <class Limb>
class CurveDigits : public testing::Test {};
using LimbTypes = testing::Types<uint32_t, uint64_t>;
TYPED_TEST_SUITE(CurveDigits, LimbTypes);

TYPED_TEST(CurveDigits, TheSeedsPowersMakeUpTheScalar) {
  using Recoded = Multiplier<Bls12381G2, TypeParam>;
  const Number order = number_of(Bls12381::Scalar::kModulus), seed = number_of(Bls12381::kMinusSeed);
  for (const Number& k : scalars_for(order, seed)) {
    const auto parts = Recoded::of(k.limbs<typename Recoded::Integer>()).digits.parts;
    Number sum = 0;
    for (size_t j = parts.size(); j-- > 0;) sum = sum * seed + value_of(parts[j]);
    ASSERT_EQ(sum, k.bit(0) ? k : k + order);
  }
}

TYPED_TEST(CurveDigits, Bn254sHalvesMakeUpTheScalar) {
  using Recoded = Multiplier<Bn254G1, TypeParam>;
  const Group& group = Group::of(LUX_GROUP_BN254_G1);
  const Number lambda = number_of(Bn254G1::kA1) * number_of(-Bn254G1::kB1).inverse(group.order) % group.order;
  ASSERT_EQ(group.times_generator(lambda), (Point{{number_of(Bn254G1::kBeta)}, {2}}));
  for (const Number& k : scalars_for(group.order, lambda)) {
    const auto halves = Recoded::of(k.limbs<typename Recoded::Integer>()).digits;
    ASSERT_EQ((value_of(halves.plain) + lambda * value_of(halves.turned)) % group.order, k);
  }
}

// Each plan runs on the exponents themselves.
TEST(CurvePlans, GiveTheirConstant) {
  for (const Constant& k :
       {Constant(1), Constant(2), Constant(11), Bls12381::kMinusSeed, Bn254::kSeed, Bn254::Base::kModulus - 2,
        Bls12381::Scalar::kModulus, Constant::power_of_two(255) - 21}) {
    const PowerPlan power(k);
    std::vector<Number> slots(power.slots, 1);
    Number value = 1;
    const auto shifted = [](const Number& a, uint32_t bits) {
      return a * Number::power_of_two(static_cast<int>(bits));
    };
    for (uint32_t i = 0; i < power.steps; ++i) {
      value = slots[power.result[i]] =
          shifted(slots[power.source[i]], power.squarings[i]) + slots[power.factor[i]];
    }
    EXPECT_EQ(shifted(value, power.last_squarings), number_of(k));

    const MultiplePlan multiple(k);
    value = 1;
    for (uint32_t i = 0; i < multiple.steps; ++i)
      value = shifted(value, multiple.doublings[i]) + 1 - 2 * multiple.negative[i];
    EXPECT_EQ(shifted(value, multiple.last_doublings), number_of(k));
  }
}

}  // namespace
}  // namespace lux::test
