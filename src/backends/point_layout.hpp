// Scalars and affine points as the C API holds them, for all backends.
#pragma once

#include <lux/gpu/zk/types.h>

#include "backends/unaligned.hpp"
#include "common/error.hpp"
#include "math/curve/edwards.hpp"

namespace lux {

template <class Curve>
inline constexpr bool kIsEdwards = std::is_same_v<Curve, math::Ed25519>;

template <class Curve, class Limb>
using StoredPoint = math::Affine<math::StoredField<Curve, Limb>>;

template <class Limb>
using ScalarLimbs = math::Limbs<Limb, LUX_SCALAR_BYTES / sizeof(Limb)>;

// Below the order, except for Ed25519's plain ones.
template <class Curve, class Limb>
LUX_INLINE ScalarLimbs<Limb> read_scalar(const uint8_t* bytes, LuxScalarForm form) {
  using Fr = math::MontgomeryField<typename Curve::Scalar, Limb>;
  const auto limbs = load<ScalarLimbs<Limb>>(bytes);
  if (form == LUX_SCALARS_MONTGOMERY) return to_integer(Fr{limbs});
  return kIsEdwards<Curve> ? limbs : Fr::residue(limbs);
}

template <class Prime, class Limb>
LUX_INLINE Limb is_canonical(const math::MontgomeryField<Prime, Limb>& a) {
  return math::is_below(a.limbs, a.modulus());
}

template <class Fp>
LUX_INLINE typename Fp::Limb is_canonical(const math::Quadratic<Fp>& a) {
  return is_canonical(a.c0) & is_canonical(a.c1);
}

// A LUX_POINTS_AFFINE or LUX_POINTS_XY point, which may be infinity. The mask `valid` is clear if a
// coordinate is not below the prime, or an encoding is no point's. Whether coordinates lie on the curve is
// left to check.
template <class Curve, class Limb>
LUX_INLINE StoredPoint<Curve, Limb> read_coordinates(const uint8_t* bytes, LuxPointFormat format,
                                                     Limb& valid) {
  using F = math::StoredField<Curve, Limb>;
  if constexpr (kIsEdwards<Curve>) {
    return math::edwards::decode_var<F>(load<typename F::Integer>(bytes), valid);
  } else {
    auto point = load<math::Affine<F>>(bytes);
    if (format == LUX_POINTS_AFFINE && bytes[sizeof point] != 0) point = {};
    valid = is_canonical(point.x) & is_canonical(point.y);
    return point;
  }
}

// The same with that check.
template <class Curve, class Limb>
LUX_INLINE StoredPoint<Curve, Limb> read_affine(const uint8_t* bytes, LuxPointFormat format, Limb& valid) {
  const auto point = read_coordinates<Curve>(bytes, format, valid);
  if constexpr (!kIsEdwards<Curve>) valid &= is_infinity(point) | math::is_on_curve<Curve>(point);
  return point;
}

[[noreturn]] inline void refuse_point(const char* name, size_t index) {
  fail(LUX_ERROR_INVALID_ARGUMENT, name, "[", index, "] is not a point of the curve");
}

template <class Curve>
inline constexpr size_t kResultBytes =
    (kIsEdwards<Curve> ? 1 : 3) * sizeof(math::StoredField<Curve, uint64_t>);

// `p`, which may be infinity, as a normalised Jacobian point, or as Ed25519's encoding.
template <class Curve, class F>
LUX_INLINE void write_result(uint8_t* bytes, const math::Affine<F>& p) {
  if constexpr (kIsEdwards<Curve>) {
    store(bytes, math::edwards::encode_var(p));
  } else {
    store(bytes, is_infinity(p) != 0 ? math::Jacobian<F>{} : to_jacobian(p));
  }
}

}  // namespace lux
