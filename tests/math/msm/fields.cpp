// The Montgomery Fields in full limbs, and Quadratic over them.
#include "every_prime.hpp"

namespace lux::test {
namespace {

using namespace math;

template <class Prime>
class FullLimbs : public testing::Test {};
TYPED_TEST_SUITE(FullLimbs, Primes);

TYPED_TEST(FullLimbs, Of64BitsAgreeWithBigIntegers) { exercise<MontgomeryField<TypeParam, uint64_t>>(); }
TYPED_TEST(FullLimbs, Of32BitsAgreeWithBigIntegers) { exercise<MontgomeryField<TypeParam, uint32_t>>(); }

TYPED_TEST(FullLimbs, AnyLimbsAreReduced) {
  using F = MontgomeryField<TypeParam, uint64_t>;
  using Integer = typename F::Integer;
  const Number p = number_of(TypeParam::kModulus), r_inverse = Number::power_of_two(F::kBits).inverse(p);
  for (const auto& [a, b] : field_operands(p, kRandomPairs)) {
    const auto limbs = a.template limbs<Integer>();
    ASSERT_NO_FATAL_FAILURE(
        expect_residues(p, a, b, std::array{F::residue(limbs), to_integer(F{limbs})}, {a, a * r_inverse}));
  }
}

}  // namespace
}  // namespace lux::test
