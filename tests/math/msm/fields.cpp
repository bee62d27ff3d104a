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

// The limbs themselves are the operands, so that those next to the modulus give the largest sums.
TYPED_TEST(FullLimbs, SharedSumsAreFullyReduced) {
  if constexpr (MontgomeryPrime<TypeParam>::kRoom >= 4) {
    using F = MontgomeryField<TypeParam, uint64_t>;
    const Number p = number_of(TypeParam::kModulus), r_inverse = Number::power_of_two(F::kBits).inverse(p);
    for (const auto& [a, b] : field_operands(p, kRandomPairs)) {
      const F x{(a % p).template limbs<typename F::Integer>()},
          y{(b % p).template limbs<typename F::Integer>()};
      const F sum = F::reduced_sum(F::unreduced_sum(x, y, x, x, y, y), y, x, x, y, x, x);
      const auto complex = complex_product(x, x, y, x);
      ASSERT_NO_FATAL_FAILURE(expect_residues(
          p, a, b, std::array{sum.limbs, complex[0].limbs, complex[1].limbs},
          {(3 * a * b + 2 * a * a + b * b) * r_inverse, a * (b - a) * r_inverse, a * (a + b) * r_inverse}));
    }
  } else {
    EXPECT_FALSE(requires(MontgomeryField<TypeParam, uint64_t> a) { complex_product(a, a, a, a); });
  }
}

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
