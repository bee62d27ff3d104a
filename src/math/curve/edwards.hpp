// Ed25519's encoding (RFC 8032, sections 5.1.2 and 5.1.3), to and from points of its short form.
#pragma once

#include "math/curve/curve.hpp"
#include "math/curve/ed25519.hpp"

namespace lux::math::edwards {

inline constexpr Constant kRootExponent = (Ed25519::Base::kModulus - 5) >> 3;

// The point, which may be infinity. The mask `valid` is clear unless `bytes` is a point's canonical encoding.
template <class F>
LUX_FORMULA Affine<F> decode_var(typename F::Integer bytes, typename F::Limb& valid) {
  using Limb = typename F::Limb;
  constexpr size_t kTop = F::kLimbs - 1, kSign = kLimbBits<Limb> - 1;
  const Limb odd_x = low_bit_mask(shr<kSign>(bytes[kTop]));
  bytes[kTop] = low_bits<kSign>(bytes[kTop]);

  const F one = F::template constant<kOne>(), y = F::from_integer(bytes), yy = square(y);
  const F top = yy - one, bottom = yy * F::template constant<Ed25519::kD>() + one;
  F x = top * power<kRootExponent>(top * bottom);
  x = select(is_zero(F(square(x) * bottom - top)), x, x * F::template constant<Ed25519::kRootOfMinusOne>());
  valid = is_below(bytes, limbs_of<Limb, F::kLimbs, Ed25519::Base::kModulus>()) &
          is_zero(F(square(x) * bottom - top)) & ~(is_zero(x) & odd_x);
  x = select(low_bit_mask(to_integer(x)[0]) ^ odd_x, F(-x), x);

  // u = (1 + y) / (1 - y). For x = 0 the inverse is 0, which is right for the point (0, -1) of order 2.
  const F u_over_x = F(one + y) * inverse_var(F(one - y) * x);
  const F shift =
      select(is_zero(F(one - y)), F::template constant<kZero>(), F::template constant<Ed25519::kShift>());
  return {u_over_x * x + shift, u_over_x * F::template constant<Ed25519::kScale>()};
}

// `p` may be infinity.
template <class F>
LUX_FORMULA typename F::Integer encode_var(const Affine<F>& p) {
  using Limb = typename F::Limb;
  const F one = F::template constant<kOne>(), u = p.x - F::template constant<Ed25519::kShift>();
  const F x = F::template constant<Ed25519::kScale>() * u * inverse_var(p.y);
  auto bytes = to_integer(select(is_infinity(p), one, F(u - one) * inverse_var(F(u + one))));
  bytes[F::kLimbs - 1] = bytes[F::kLimbs - 1] | shl<kLimbBits<Limb> - 1>(to_integer(x)[0]);
  return bytes;
}

}  // namespace lux::math::edwards
