#include "math/curve/secp256k1.hpp"
#include "math/field/lane_field.hpp"
#include "math/field/montgomery.hpp"
#include "support/checked_lane.hpp"
#include "support/field_cases.hpp"

namespace lux::test {
namespace {

using namespace math;
using secp256k1::kOrder;
using secp256k1::kPrime;

template <class F>
class Field : public testing::Test {};
using Fields =
    testing::Types<CrandallField<Secp256k1::Base, uint64_t>, CrandallField<Secp256k1::Base, uint32_t>,
                   LaneField<Secp256k1::Base, Radix52>, LaneField<Secp256k1::Base, Radix29>>;
TYPED_TEST_SUITE(Field, Fields);

TYPED_TEST(Field, AgreesWithBigIntegers) {
  using Integer = typename TypeParam::Integer;
  for (const auto& [a, b] : field_operands(kPrime)) {
    const auto results = field_results<TypeParam>(a.template limbs<Integer>(), b.template limbs<Integer>());
    ASSERT_NO_FATAL_FAILURE(expect_field_results(kPrime, a, b, results));
  }
}

TYPED_TEST(Field, FindsTheRootOfEverySquare) {
  Random random(2);
  for (int i = 0; i < 50; ++i) {
    const Number root = i < 3 ? Number(i) : Number::random(random) % kPrime;
    const auto a = TypeParam::from_integer((root * root % kPrime).limbs<typename TypeParam::Integer>());
    const Number found = Number::from_limbs(to_integer(root_candidate(a)));
    EXPECT_TRUE(found == root || found == kPrime - root) << root;
  }
}

template <class Radix>
class LaneBounds : public testing::Test {};
using Radixes = testing::Types<Radix52, Radix29>;
TYPED_TEST_SUITE(LaneBounds, Radixes);

// The arithmetic grows with its operands, so the largest allowed limbs are the worst case.
TYPED_TEST(LaneBounds, HoldForTheLargestLimbs) {
  using F = LaneField<Secp256k1::Base, TypeParam>;
  using Layout = LaneLayout<Secp256k1::Base, TypeParam>;
  F largest;
  largest.digits.fill(Lane((uint64_t{1} << Layout::kBits) - 1));
  largest.digits.back() = Lane(uint64_t{3} << (Layout::kTopBits - 1));
  Number value;
  for (size_t i = Layout::kCount; i-- > 0;)
    value = value * Number::power_of_two(Layout::kBits) + largest.digits[i].value;

  const auto expect = [&](const F& result, const Number& expected) {
    for (size_t i = 0; i < Layout::kCount; ++i) EXPECT_LE(result.digits[i].value, largest.digits[i].value);
    EXPECT_EQ(Number::from_limbs(to_integer(result)), expected % kPrime);
  };
  const auto four = largest + largest + largest + largest;
  const auto sixteen = four + four + four + four;
  expect(largest, value);
  expect(largest * largest, value * value);
  expect(square(largest), value * value);
  expect(half(largest), value * Number(2).inverse(kPrime));
  expect(sixteen + sixteen + sixteen + sixteen, 64 * value);
  expect(-(sixteen + sixteen), 0 - 32 * value);
}

template <class F>
class Montgomery : public testing::Test {};
using MontgomeryFields = testing::Types<MontgomeryField<Secp256k1::Scalar, uint64_t>,
                                        MontgomeryField<Secp256k1::Scalar, uint32_t>>;
TYPED_TEST_SUITE(Montgomery, MontgomeryFields);

TYPED_TEST(Montgomery, AgreesWithBigIntegers) {
  using F = TypeParam;
  using Integer = typename F::Integer;
  for (const auto& [x, y] : field_operands(kOrder)) {
    const F a = F::from_integer(x.template limbs<Integer>()),
            b = F::from_integer(y.template limbs<Integer>());
    ASSERT_EQ(Number::from_limbs(to_integer(a * b)), x * y % kOrder) << x << ", " << y;
    ASSERT_EQ(Number::from_limbs(F::times(x.template limbs<Integer>(), b)), x * y % kOrder) << x << ", " << y;
    ASSERT_EQ(Number::from_limbs(to_integer(inverse_var(a))), x.inverse(kOrder)) << x;
    if (y == 1) {
      ASSERT_EQ(Number::from_limbs(to_integer(inverse(a))), x.inverse(kOrder)) << x;
    }
  }
}

}  // namespace
}  // namespace lux::test
