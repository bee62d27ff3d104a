// The loose sums and fixed factors of the GPU's NTT, at bounds that random data never reaches.
#include <gtest/gtest.h>

#include "math/field/fixed_factor.hpp"
#include "math/polynomial/roots.hpp"
#include "support/number.hpp"
#include "support/vectors.hpp"

namespace lux::test {
namespace {

template <class Prime>
class LooseSums : public testing::Test {
 protected:
  using F = math::MontgomeryField<Prime, uint32_t>;
  using Integer = typename F::Integer;

  template <size_t Parts>
  void check_product(const Number& a, const Number& w) const {
    const auto factor = math::FixedFactor<F, Parts>::of(F::from_integer(w.limbs<Integer>()));
    const Number product = Number::from_limbs(factor.times(a.limbs<Integer>()).limbs);
    EXPECT_EQ(product % prime, a * w % prime) << Parts << " parts";
    EXPECT_TRUE((product - prime * (Parts + 1)).is_negative()) << Parts << " parts";
  }

  const Number prime = Number::from_limbs(F::modulus());
  Random random{1};
};

using Primes = testing::Types<math::Bn254::Scalar, math::Bls12381::Scalar>;
TYPED_TEST_SUITE(LooseSums, Primes);

// The estimate reads only the bits from 2^240 up, so the two ends of each such range cover all.
TYPED_TEST(LooseSums, ShrinkFromAnywhereInTheirRange) {
  using Sum = math::Loose<typename TestFixture::F>;
  const Number &r = this->prime, step = Number::power_of_two(240), wrap = Number::power_of_two(288);
  const auto corrections = math::make_array<Sum::kCorrections>([](uint32_t i) { return Sum::correction(i); });
  const Number end = r * (2 * Sum::kAbove - 1);
  Number start = Number(0) - r * Sum::kBelow + (r - 1) * Number(2).inverse(r) % r;
  for (start = start - start % step; (start * 2 - end).is_negative();
       start = start + step * (long_tests() ? 1 : 61)) {
    for (const Number& value : {start, start + step - 1}) {
      const Sum sum{(value % wrap).limbs<decltype(Sum::limbs)>()};
      const Number shrunk = Number::from_limbs(sum.shrunk([&](uint32_t i) { return corrections.at(i); }));
      ASSERT_EQ(shrunk % r, value % r);
      ASSERT_TRUE((shrunk * 100 - r * 104).is_negative()) << value;
    }
  }
}

TYPED_TEST(LooseSums, HoldAnyProductByAFixedFactor) {
  for (int i = 0; i < 500; ++i) {
    const Number w = i < 2 ? this->prime - i : Number::random(this->random);
    for (const Number& a : {Number(0), Number::power_of_two(256) - 1, Number::random(this->random)}) {
      this->template check_product<2>(a, w);
      this->template check_product<4>(a, w);
      this->template check_product<8>(a, w);
    }
  }
}

}  // namespace
}  // namespace lux::test
