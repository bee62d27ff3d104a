// A factor that is stored several times over, so that a product by it needs little reduction.
#pragma once

#include "math/field/loose.hpp"

namespace lux::math {

// The other operand is cut into `Parts` pieces, and each meets the factor times that piece's weight, already
// reduced. Their sum is only one piece longer than the modulus, so only that much is divided out: with 8
// limbs and 4 parts, a product takes 80 limb products in place of 128.
template <class F, size_t Parts>
struct FixedFactor {
  using Field = F;
  using Limb = typename F::Limb;
  using Integer = typename F::Integer;

  std::array<Integer, Parts> parts;

  static LUX_FORMULA FixedFactor of(const F& factor) {
    const F weight = F::template constant<kWeight>();
    FixedFactor made;
    made.parts[0] = to_integer(factor * weight);
    for (size_t i = 1; i < Parts; ++i) made.parts[i] = F::times(made.parts[i - 1], weight);
    return made;
  }

  // For any `a`. The result is not negative, and below Parts + 1 times the modulus.
  LUX_INLINE Loose<F> times(const Integer& a) const {
    MontgomerySum<Limb, F::kLimbs, true> sum(zero_limbs<Limb, F::kLimbs>());
    unrolled<kPiece>([&](size_t i) LUX_INLINE_LAMBDA {
      unrolled<Parts>([&](size_t j) LUX_INLINE_LAMBDA { sum.add_row(parts[j], a[j * kPiece + i]); });
      sum.add_row(F::modulus(), clearing_multiple<typename F::Prime>(sum.lowest()));
      sum.shift();
    });
    return {sum.total()};
  }

 private:
  static_assert(F::kLimbs % Parts == 0);
  static constexpr size_t kPiece = F::kLimbs / Parts;
  static constexpr Constant kWeight = Constant::power_of_two(kPiece * kLimbBits<Limb>);
};

}  // namespace lux::math
