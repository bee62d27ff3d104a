// What no hash reaches: the fields' largest limbs, and chosen multipliers.
#include <gtest/gtest.h>

#include "backends/ed25519_layout.hpp"
#include "math/ed25519/euclid.hpp"
#include "math/ed25519/field51.hpp"
#include "math/ed25519/short_vector.hpp"
#include "math/field/lane_field.hpp"
#include "support/checked_lane.hpp"
#include "support/number.hpp"

namespace lux::test {
namespace {

using namespace math;
using namespace math::ed25519;

const Number kPrime = Number::power_of_two(255) - 19;
const Number kOrder = Number::power_of_two(252) + Number::hex("14def9dea2f79cd65812631a5cf5d3ed");

template <class F>
Number value_of(const F& a) {
  return Number::from_limbs(to_integer(a)) % kPrime;
}

// The arithmetic grows with its operands, so the largest allowed limbs are the worst case.
TEST(Field51, HoldsForTheLargestLimbs) {
  using F = Field51<Radix52>;
  constexpr uint64_t kMost = (uint64_t{1} << 51) + (1 << 18) - 1;
  F largest;
  largest.digits.fill(Lane(kMost));
  Number value;
  for (int i = 0; i < 5; ++i) value = value * Number::power_of_two(51) + kMost;
  const auto expect = [&](const F& result, const Number& expected) {
    for (const Lane digit : result.digits) EXPECT_LE(digit.value, kMost);
    EXPECT_EQ(value_of(result), expected % kPrime);
  };
  expect(largest * largest, value * value);
  expect(square(largest), value * value);

  // A product's low halves do not grow with its factors, so these are their own bound.
  LaneSum<Layout51<Radix52>, 1> product;
  product.digits.fill(Lane(uint64_t{125} << 52));
  const Number each = value / kMost * (uint64_t{125} << 52);
  const auto four = product + product + product + product;
  const auto sixteen = four + four + four + four;
  expect(sixteen + sixteen, 32 * each);
  expect(-sixteen, 0 - 16 * each);
}

template <class F>
class EdwardsField : public testing::Test {};
using Fields = testing::Types<Coordinate<uint64_t>, Coordinate<uint32_t>, LaneField<TwiceBase, Radix29>,
                              Field51<Radix52>>;
TYPED_TEST_SUITE(EdwardsField, Fields);

TYPED_TEST(EdwardsField, AgreesWithBigIntegers) {
  using F = TypeParam;
  Random random(1);
  std::vector<Number> values{0, 1, 2, 18, 19, kPrime - 19, kPrime - 1, kPrime, kPrime + 1, kPrime + 18};
  for (int bit = 17; bit < 255; bit += 17) values.push_back(Number::power_of_two(bit) - 1);
  while (values.size() < 60) values.push_back(Number::random(random) % kPrime);
  for (const Number& x : values) {
    for (const Number& y : values) {
      const F a = F::from_integer(x.limbs<typename F::Integer>()),
              b = F::from_integer(y.limbs<typename F::Integer>());
      ASSERT_EQ(value_of(F(a * b)), x * y % kPrime) << x << ", " << y;
      ASSERT_EQ(value_of(F(F(-a - b) * F(square(a) - a * b))), (x + y) * (x * y - x * x) % kPrime)
          << x << ", " << y;
    }
  }
}

template <class Limb>
Integer<Limb> short_vector(const Number& k) {
  return from_reals<Limb>(ShortVector<double>::find(to_reals(k.limbs<Integer<Limb>>()), std::identity{}));
}

// Some have a quotient too large for the search, early or late. Others, with v = 1 or 9, have a u on either
// side of the most that some count of digits holds.
std::vector<Number> challenges(Random& random) {
  std::vector<Number> all{0, 1, 2, 7, 8, kOrder - 1, kOrder - 8};
  for (int bit = 1; bit < 252; bit += 5) {
    const Number power = Number::power_of_two(bit), bottom = Number::random(random) % power + 9;
    all.insert(all.end(),
               {power, kOrder - power, 8 * kOrder * (bottom / 13) / bottom, Number::random(random) % kOrder});
  }
  for (const int places : {62, 63, 64, 65, 96, 97, 126}) {
    const Number third = Number::power_of_two(2 * places) / 3;
    for (const Number& edge : {third, (8 * kOrder - third) / 9, (8 * kOrder + third) / 9})
      all.insert(all.end(), {edge - 1, edge, edge + 1});
  }
  return all;
}

template <class Limb, class Layout>
void expect_a_multiple_of_the_equation() {
  using Words = Integer<Limb>;
  Random random(2);
  const auto with_sign = [](bool negative, const Number& size) { return negative ? 0 - size : size; };
  for (const Number& k : challenges(random)) {
    const Number s = Number::random(random) % kOrder;
    for (const Words& chosen : {short_vector<Limb>(k), Words{1}, Words{9}, (kOrder - 2).limbs<Words>()}) {
      const auto found = Multipliers<Limb, Layout>::of(k.limbs<Words>(), s.limbs<Words>(), chosen);
      const Number v = Number::from_limbs(chosen);
      ASSERT_TRUE(v.bit(0) && v % kOrder == v) << k;
      ASSERT_LE(found.places, 128);
      for (const uint32_t places : {found.places, std::min(found.places + 1, 128U), 128U}) {
        Number of_r, of_a;
        for (uint32_t place = places; place-- > 0;) {
          const auto digit = place + 1 == places ? found.joint.template at<true>(place)
                                                 : found.joint.template at<false>(place);
          of_r = 4 * of_r + with_sign(digit.negative != 0, digit.index / 4 * 2 + 1);
          of_a = 4 * of_a + with_sign(digit.negative != 0, Number(digit.index % 4) - 1);
        }
        ASSERT_EQ(of_r, v) << k;
        ASSERT_EQ(of_a % (8 * kOrder), v * k % (8 * kOrder)) << k;
      }
      Number of_b;
      for (uint32_t i = 0; i < 2 * Layout::kDigits; ++i) {
        const uint32_t digit = found.of_b[i % Layout::kDigits * 2 + i / Layout::kDigits];
        of_b = of_b * (1U << Layout::kWidth) + with_sign(digit % 2 != 0, digit | 1);
      }
      ASSERT_EQ((of_b + v * s) % kOrder, 0) << k;
    }
  }
}

TEST(Multipliers, DigitsSumToAMultipleOfTheEquation) {
  expect_a_multiple_of_the_equation<uint64_t, GeneratorLayout<12>>();
  expect_a_multiple_of_the_equation<uint32_t, GeneratorLayout<16>>();
}

TEST(Multipliers, AreHalfAsLongAsTheChallenge) {
  using Found = Multipliers<uint64_t, GeneratorLayout<12>>;
  constexpr uint32_t kTrials = 2000;
  Random random(3);
  uint32_t total = 0;
  for (uint32_t i = 0; i < kTrials; ++i) {
    const Number k = Number::random(random) % kOrder;
    total += Found::of(k.limbs<Integer<uint64_t>>(), {}, short_vector<uint64_t>(k)).places;
  }
  EXPECT_LT(total, 65 * kTrials);
}

TEST(HalfEuclid, FindsAnOddMultiplierThatIsMostlyHalfAsLong) {
  using Words = Integer<uint32_t>;
  Random random(4);
  for (const Number& k : challenges(random)) {
    const Number v = Number::from_limbs(HalfEuclid::find_var(k.limbs<Words>()));
    ASSERT_TRUE(v.bit(0) && v % Number::power_of_two(160) == v) << k;
  }
  constexpr uint32_t kTrials = 2000;
  uint32_t total = 0;
  for (uint32_t i = 0; i < kTrials; ++i) {
    const auto k = (Number::random(random) % kOrder).limbs<Words>();
    total += Multipliers<uint32_t, GeneratorLayout<16>>::of(k, {}, HalfEuclid::find_var(k)).places;
  }
  EXPECT_LT(total, 66 * kTrials);
}

}  // namespace
}  // namespace lux::test
