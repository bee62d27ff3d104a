// The weights of a batch check are the multiples that they are said to be, so all 64 bits count.
#include <gtest/gtest.h>

#include <cstring>

#include "math/curve/bls12_381.hpp"
#include "math/curve/halves.hpp"
#include "support/group.hpp"

namespace lux::test {
namespace {

// a - z^2 b.
Number weight_of(uint64_t bits) {
  const Number seed(uint64_t{0xD201000000010000});
  std::array<Number, 2> halves{};
  for (int i = 0; i < 16; ++i) {
    Number& half = halves[i / 8];
    half = half * Number(16) + Number(2 * (bits >> (60 - 4 * i) & 15)) - Number(15);
  }
  return halves[0] - seed * seed * halves[1];
}

template <class Curve, class Limb>
void expect_weights(LuxGroup id) {
  using F = math::StoredField<Curve, Limb>;
  const Group& group = Group::of(id);
  Random random(1);
  const Bytes generator = group.bytes(group.generator, LUX_POINTS_XY);
  math::Affine<F> point;
  std::memcpy(&point, generator.data(), sizeof point);
  for (const uint64_t bits : {uint64_t{0}, uint64_t{1}, UINT64_MAX, uint64_t{1} << 63, random(), random()}) {
    const auto limbs = std::bit_cast<typename math::Halves<Curve, Limb>::Weight>(bits);
    const math::Jacobian<F> multiple = math::weighted_var<Curve>(point, limbs);
    const math::Affine<F> affine = rescaled(multiple.x, multiple.y, inverse_var(multiple.z));
    EXPECT_EQ(to_hex({reinterpret_cast<const uint8_t*>(&affine), sizeof affine}),
              to_hex(group.bytes(group.times(weight_of(bits), group.generator), LUX_POINTS_XY)))
        << bits;
    EXPECT_NE(is_zero(math::weighted_var<Curve>(math::Affine<F>{}, limbs).z), 0);
  }
}

TEST(Weights, InG1) { expect_weights<math::Bls12381G1, uint64_t>(LUX_GROUP_BLS12_381_G1); }
TEST(Weights, InG2) { expect_weights<math::Bls12381G2, uint64_t>(LUX_GROUP_BLS12_381_G2); }
TEST(Weights, WithTheLimbsOfAGpu) { expect_weights<math::Bls12381G1, uint32_t>(LUX_GROUP_BLS12_381_G1); }

}  // namespace
}  // namespace lux::test
