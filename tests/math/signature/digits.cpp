#include "math/curve/digits.hpp"

#include "math/curve/secp256k1.hpp"
#include "support/digits.hpp"
#include "support/field_cases.hpp"

namespace lux::test {
namespace {

using namespace math;
using secp256k1::kLambda;
using secp256k1::kOrder;

template <class Limb>
class Digits : public testing::Test {};
using LimbTypes = testing::Types<uint32_t, uint64_t>;
TYPED_TEST_SUITE(Digits, LimbTypes);

TYPED_TEST(Digits, SumToTheirScalar) {
  for (const auto& [a, b] : field_operands(kOrder)) {
    const Number k = (a + b * kLambda) % kOrder;
    const auto limbs = k.limbs<Limbs<TypeParam, 32 / sizeof(TypeParam)>>();
    const auto split = SplitDigits<Secp256k1, TypeParam>::of(limbs);
    ASSERT_EQ((value_of(split.plain) + value_of(split.turned) * kLambda) % kOrder, k);
    ASSERT_EQ(value_of(whole_digits<Secp256k1, 10>(limbs)) % kOrder, k);
    auto negated = whole_digits<Secp256k1, 16>(limbs);
    negated.negate();
    ASSERT_EQ((0 - value_of(negated)) % kOrder, k);
  }
}

}  // namespace
}  // namespace lux::test
