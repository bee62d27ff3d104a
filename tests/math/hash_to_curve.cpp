// Equal and opposite maps, to which no known message hashes.
#include <blst.h>
#include <gtest/gtest.h>

#include <bit>

#include "math/hash_to_curve/map.hpp"

namespace lux::test {
namespace {

using namespace math;
using Fp = MontgomeryField<Bls12381::Base, uint64_t>;

template <class Curve, class F, class Element, class Point>
void expect_sums_as_blst(const F& u, void (*map)(Point*, const Element*, const Element*),
                         bool (*equal)(const Point*, const Point*)) {
  const F zero = F::template constant<kZero>();
  for (const auto& pair :
       {std::array{u, u}, std::array{u, -u}, std::array{zero, zero}, std::array{zero, u}}) {
    const auto mapped = [&](size_t i) { return simplified_swu<Isogenous<Curve>>(pair[i]); };
    const auto found = std::bit_cast<Point>(
        clear_cofactor_var<Curve, SoloLaw<Curve, F>>(image_of_sum_var<Curve, F>(mapped, true)));
    const auto elements = std::bit_cast<std::array<Element, 2>>(pair);
    Point expected;
    map(&expected, elements.data(), &elements[1]);
    EXPECT_TRUE(equal(&found, &expected));
  }
}

TEST(MapSums, AgreeWithBlstForEqualAndOppositeElements) {
  for (uint64_t i = 1; i <= 8; ++i) {
    const Fp a = Fp::from_integer({i, 0, 0, 0, 0, i});
    expect_sums_as_blst<Bls12381G1>(a, blst_map_to_g1, blst_p1_is_equal);
    expect_sums_as_blst<Bls12381G2>(Quadratic<Fp>{a, square(a)}, blst_map_to_g2, blst_p2_is_equal);
  }
}

}  // namespace
}  // namespace lux::test
