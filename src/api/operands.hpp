// The checks of groups, scalars and points that the calls of lux/gpu/zk.h share.
#pragma once

#include <lux/gpu/zk/types.h>

#include "common/point_sizes.hpp"
#include "core/route.hpp"

namespace lux::core {

inline void check_group(LuxGroup group) {
  require(group >= LUX_GROUP_BLS12_381_G1 && group <= LUX_GROUP_BN254_G2, "group ", group,
          " is not a LuxGroup");
}

template <class... Name>
void check_form(LuxScalarForm form, const Name&... name) {
  require(form == LUX_SCALARS_PLAIN || form == LUX_SCALARS_MONTGOMERY, name..., " ", form,
          " is not a LuxScalarForm");
}

// The argument `name`, cut to `count` scalars.
inline LuxScalars checked_scalars(const Queue& queue, LuxScalars scalars, size_t count, const char* name) {
  check_form(scalars.form, name, ".form");
  scalars.data = checked_buffer(queue, scalars.data, byte_size(count, LUX_SCALAR_BYTES, "count"), name);
  return scalars;
}

// The argument `name`, with its real stride, and cut to `count` points of a checked group. The last point
// needs only its own size, not a whole stride.
inline LuxPoints checked_points(const Queue& queue, LuxGroup group, LuxPoints points, size_t count,
                                const char* name) {
  const size_t size = point_bytes(group, points.format);
  require(size != 0, name, ".format ", points.format, " is not a LuxPointFormat of this group");
  if (points.stride == 0) points.stride = size;
  require(points.stride >= size, name, ".stride ", points.stride, " is less than a point's ", size, " bytes");
  require(count == 0 || count - 1 <= (PTRDIFF_MAX - size) / points.stride, "count ", count, " with ", name,
          ".stride ", points.stride, " is too large: the size in bytes overflows");
  points.data = checked_buffer(queue, points.data, count == 0 ? 0 : (count - 1) * points.stride + size, name);
  return points;
}

}  // namespace lux::core
