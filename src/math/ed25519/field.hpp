// What Ed25519 needs of a Field for p = 2^255 - 19, whose elements may be kept mod 2 p.
#pragma once

#include "math/curve/edwards.hpp"
#include "math/field/power.hpp"

namespace lux::math::ed25519 {

// 2^256 - 38 fills whole limbs, as CrandallField and LaneField need. Their is_zero() and inverses are then of
// no use: residue() and vanishes() give the value mod p.
struct TwiceBase {
  static constexpr Constant kModulus = Ed25519::Base::kModulus << 1;
};

using edwards::kRootExponent;

inline constexpr Constant kCurveOrder = Ed25519::Scalar::kModulus << 3;

// 32 little-endian bytes.
template <class Limb>
using Integer = Limbs<Limb, 256 / kLimbBits<Limb>>;

template <class Limb>
LUX_INLINE Integer<Limb> base_prime() {
  return limbs_of<Limb, 256 / kLimbBits<Limb>, Ed25519::Base::kModulus>();
}

// Below p.
template <class F>
LUX_FORMULA typename F::Integer residue(const F& a) {
  const typename F::Integer value = to_integer(a);
  auto less = value;
  const typename F::Limb was_reduced = subtract(less, base_prime<typename F::Limb>());
  return select(was_reduced, value, less);
}

template <class F>
LUX_FORMULA typename F::Limb vanishes(const F& a) {
  return is_zero(residue(a));
}

// "Negative", in both encodings.
template <class F>
LUX_FORMULA typename F::Limb is_odd(const F& a) {
  return low_bit_mask(residue(a)[0]);
}

// Given raised = w^kRootExponent, the r for which r^2 w = 1. The mask `found` is clear if there is none.
template <class F>
LUX_FORMULA F inverse_root_from(const F& w, const F& raised, typename F::Limb& found) {
  const F one = F::template constant<kOne>(), unit = F(square(raised)) * w;
  const typename F::Limb is_minus_one = vanishes(F(unit + one));
  found = is_minus_one | vanishes(F(unit - one));
  return select(is_minus_one, F(raised * F::template constant<Ed25519::kRootOfMinusOne>()), raised);
}

}  // namespace lux::math::ed25519
