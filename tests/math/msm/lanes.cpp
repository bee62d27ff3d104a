// The Montgomery Field for lanes, on a lane that throws if a limb overflows.
#include "every_prime.hpp"
#include "math/field/lane_montgomery.hpp"
#include "support/checked_lane.hpp"

namespace lux::test {
namespace {

using namespace math;

template <class F>
void exercise_forms() {
  using Integer = typename F::Integer;
  const Number p = number_of(F::Prime::kModulus), r = Number::power_of_two(64 * F::kLimbs);
  const Number r_inverse = r.inverse(p);
  for (const auto& [a, b] : field_operands(p, kRandomPairs)) {
    const auto x = a.template limbs<Integer>();
    const F stored = F::from_stored(x), factor = F::from_integer(b.template limbs<Integer>());
    const std::array results{to_integer(stored), to_stored(stored), to_stored(factor),
                             to_limbs(F::from_any_limbs(x))};
    ASSERT_NO_FATAL_FAILURE(expect_residues(p, a, b, results, {a * r_inverse, a, b * r, a}));
  }
}

// The arithmetic grows with its operands, so the worst cases are the largest value and the largest limbs.
template <class F>
class Bounds {
  using Layout = typename F::Layout;

 public:
  // With the weights on both sides of each limit.
  void check() const {
    constexpr unsigned kRoom = std::min(Layout::kRoom, 63U), kSlack = Layout::slack(1);
    for (const bool largest_limbs : {false, true}) {
      const Number top_unit = Number::power_of_two(Layout::kTop * Layout::kBits);
      const Number value = 2 * p_ - 1 - (largest_limbs ? 2 * p_ % top_unit : 0);
      expect(half(times<1>(value)), value * Number(2).inverse(p_));
      expect(times<64>(value), 64 * value);
      expect(-times<32>(value), 0 - 32 * value);
      expect(-times<32>(0), 0);
      check_products<1, 1>(value);
      check_products<2, 2>(value);
      check_products<2, 3>(value);
      check_products<kSlack, 1>(value);
      check_products<1, Layout::slack(2)>(value);
      check_products<kRoom / 2, 1>(value);
      check_products<1, kRoom>(value);
      check_products<kRoom + 1, 1>(value);
      check_products<64, 64>(value);
      check_shared_sums(value);
    }
  }

 private:
  template <unsigned Weight>
  static LaneSum<Layout, Weight> times(const Number& value) {
    auto sum = regroup<64, Layout::kBits, Layout::kCount>(value.limbs<Limbs<Lane, 7>>());
    for (Lane& limb : sum) limb.value *= Weight;
    return {sum};
  }

  template <unsigned A, unsigned B>
  void check_products(const Number& value) const {
    const auto a = times<A>(value);
    const auto b = times<B>(value);
    const Number unit = value * value * r_inverse_;
    expect(a * b, A * B * unit);
    expect(square(a), A * A * unit);
    expect(sum_of_products(a, b, b, a), 2 * A * B * unit);
  }

  void check_shared_sums(const Number& value) const {
    if constexpr (Layout::kRoom >= 8) {
      F a;
      a.digits = times<1>(value).digits;
      const F zero = F::template constant<kZero>();
      const Number unit = value * value * r_inverse_;
      expect(F::reduced_sum(F::unreduced_sum(a, a, a, a, a, a), a, a, a, a, a, a), 6 * unit);
      // A difference is largest where it takes 0 away.
      expect(complex_product(a, a, a, a)[1], 2 * unit);
      expect(complex_product(a, a, zero, a)[1], unit);
      expect(complex_product(a, a, zero, zero)[0], 0);
    }
  }

  [[gnu::noinline]] void expect(const F& result, const Number& expected) const {
    Number value;
    for (size_t i = Layout::kCount; i-- > 0;) {
      EXPECT_EQ(result.digits[i].value >> Layout::kBits, 0U);
      value = value * Number::power_of_two(Layout::kBits) + result.digits[i].value;
    }
    EXPECT_TRUE((value - 2 * p_).is_negative()) << value;
    EXPECT_EQ(value % p_, expected % p_);
  }

  Number p_ = number_of(F::Prime::kModulus), r_inverse_ = number_of(Layout::kR).inverse(p_);
};

template <class Prime>
class MontgomeryLanes : public testing::Test {
 protected:
  using Ifma = LaneMontgomery<Prime, Radix52>;
  using Avx2 = LaneMontgomery<Prime, Radix29>;
};
TYPED_TEST_SUITE(MontgomeryLanes, Primes);

TYPED_TEST(MontgomeryLanes, AgreeWithBigIntegers) {
  exercise<typename TestFixture::Ifma>();
  exercise<typename TestFixture::Avx2>();
}

TYPED_TEST(MontgomeryLanes, ConvertStoredElements) {
  exercise_forms<typename TestFixture::Ifma>();
  exercise_forms<typename TestFixture::Avx2>();
}

TYPED_TEST(MontgomeryLanes, KeepTheirBoundsInTheWorstCases) {
  Bounds<typename TestFixture::Ifma>().check();
  Bounds<typename TestFixture::Avx2>().check();
}

}  // namespace
}  // namespace lux::test
