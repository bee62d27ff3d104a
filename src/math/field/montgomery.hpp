// Products and inverses mod any odd prime, in Montgomery form and full limbs.
#pragma once

#include "math/field/divsteps.hpp"
#include "math/field/power.hpp"
#include "math/field/product.hpp"

namespace lux::math {

// The limbs hold value R mod the modulus, and are below it. R is 2 to the modulus's bits, rounded up to 64.
template <class PrimeT, class LimbT>
struct MontgomeryField {
  using Prime = PrimeT;
  using Limb = LimbT;
  static constexpr size_t kBits = 64 * limbs_for(Prime::kModulus.bit_length(), 64);
  static constexpr size_t kLimbs = kBits / kLimbBits<Limb>;
  using Integer = Limbs<Limb, kLimbs>;

  Integer limbs;

  // Any integer that fits the limbs.
  static LUX_INLINE MontgomeryField from_integer(const Integer& value) {
    return {times(value, {limbs_of<Limb, kLimbs, kRSquared>()})};
  }

  friend LUX_INLINE Integer to_integer(const MontgomeryField& a) { return reduce(part<2 * kLimbs>(a.limbs)); }

  // value a, as an integer below the modulus, for any `value`. It saves converting there and back.
  static LUX_INLINE Integer times(const Integer& value, const MontgomeryField& a) {
    return Flow<Limb>::template call<reduced_product>(value, a.limbs);
  }

  friend LUX_INLINE MontgomeryField operator*(const MontgomeryField& a, const MontgomeryField& b) {
    return {times(a.limbs, b)};
  }

  friend LUX_INLINE MontgomeryField square(const MontgomeryField& a) { return a * a; }

  // As inverse(), in whatever time the value takes.
  friend LUX_INLINE MontgomeryField inverse_var(const MontgomeryField& a) {
    if constexpr (std::unsigned_integral<Limb>) {
      return from_integer(Divsteps<Prime, Limb>::inverse_var(to_integer(a)));
    } else {
      return inverse(a);
    }
  }

 private:
  static constexpr Constant kRSquared = Constant::power_of_two(2 * kBits) % Prime::kModulus;
  static constexpr uint64_t kNegativeInverse = 0 - inverse_mod_word(Prime::kModulus);

  // wide / R, for `wide` below the modulus times R.
  static LUX_INLINE Integer reduce(const Limbs<Limb, 2 * kLimbs>& wide) {
    const Integer modulus = limbs_of<Limb, kLimbs, Prime::kModulus>();
    Integer sum = part<kLimbs>(wide);
    LUX_UNROLL
    for (size_t i = 0; i < kLimbs; ++i) {
      const Limb top = add_row(sum, modulus, wide_product(sum[0], limb_of<Limb>(kNegativeInverse))[0]);
      sum = part<kLimbs, 1>(sum);
      sum[kLimbs - 1] = top;
    }
    const Limb carry = add(sum, part<kLimbs, kLimbs>(wide));
    Integer reduced = sum;
    const Limb borrow = subtract(reduced, modulus);
    return select(borrow & is_zero(carry), sum, reduced);
  }

  static LUX_INLINE Integer reduced_product(const Integer& a, const Integer& b) {
    return reduce(product(a, b));
  }
};

}  // namespace lux::math
