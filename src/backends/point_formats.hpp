// A point from and to any LuxPointFormat of its group. For Ed25519, LUX_POINTS_XY is a backend's own: the
// coordinates of the short form.
#pragma once

#include "backends/point_encodings.hpp"
#include "backends/point_layout.hpp"
#include "math/curve/jacobian.hpp"

namespace lux {

// The part of reading that looks at bytes. Unless the format is Jacobian, z is 1 or 0.
template <class Curve, class Limb, class F = math::StoredField<Curve, Limb>>
LUX_FORMULA ReadPoint<F> read_point(const uint8_t* bytes, LuxPointFormat format) {
  if constexpr (!kIsEdwards<Curve>) {
    if (format > LUX_POINTS_JACOBIAN) return PointEncoding<Curve, Limb>(format).read(bytes);
    if (format == LUX_POINTS_JACOBIAN) {
      auto point = load<math::Jacobian<F>>(bytes);
      if (is_zero(point.z) != 0) point = {};
      return {point, 0, is_canonical(point.x) & is_canonical(point.y) & is_canonical(point.z)};
    }
  }
  Limb valid = ~Limb{0};
  const math::Affine<F> point = kIsEdwards<Curve> && format == LUX_POINTS_XY
                                    ? load<math::Affine<F>>(bytes)
                                    : read_coordinates<Curve>(bytes, format, valid);
  return {is_infinity(point) != 0 ? math::Jacobian<F>{} : to_jacobian(point), 0, valid};
}

// The rest, over any Field: finds a missing y, and checks the curve. A bad point becomes infinity.
template <class Curve, class F>
LUX_FORMULA void complete_point(ReadPoint<F>& read, LuxPointFormat format) {
  math::Jacobian<F>& p = read.point;
  if constexpr (PointEncoding<Curve, uint64_t>::kCompresses) {
    if (is_compressed(format)) p.y = math::decompressed_y<Curve>(p.x, read.sign);
  }
  if constexpr (!kIsEdwards<Curve>) {
    read.valid = read.valid & (format == LUX_POINTS_JACOBIAN
                                   ? math::is_on_curve<Curve>(p)
                                   : is_zero(p.z) | math::is_on_curve<Curve>(math::Affine<F>{p.x, p.y}));
  }
  p.z = select(read.valid, p.z, F::template constant<math::kZero>());
}

// `point` may be infinity.
template <class Curve, class F>
LUX_FORMULA void write_point(uint8_t* bytes, LuxPointFormat format, const math::Affine<F>& point) {
  if (format == LUX_POINTS_XY) return store(bytes, point);
  if (kIsEdwards<Curve> || format == LUX_POINTS_JACOBIAN) return write_result<Curve>(bytes, point);
  if constexpr (!kIsEdwards<Curve>) {
    if (format != LUX_POINTS_AFFINE)
      return PointEncoding<Curve, typename F::Limb>(format).write(bytes, point);
    store(bytes, point);
    for (size_t i = 0; i < 8; ++i) bytes[sizeof point + i] = i == 0 && is_infinity(point) != 0 ? 1 : 0;
  }
}

// What stands for a bad point: `size` bytes that no reader accepts.
template <class Curve>
LUX_INLINE void write_bad_point(uint8_t* bytes, LuxPointFormat format, size_t size) {
  const size_t flag_bytes = format == LUX_POINTS_AFFINE && !kIsEdwards<Curve> ? 8 : 0;
  LUX_NO_UNROLL
  for (size_t i = 0; i < size; ++i) bytes[i] = i + flag_bytes < size ? 0xFF : 0;
}

}  // namespace lux
