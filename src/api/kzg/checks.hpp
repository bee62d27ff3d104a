#pragma once

#include "api/operands.hpp"
#include "api/pairing/products.hpp"

namespace lux::core {

// The argument `name` of lux/gpu.h, as `count` points with their real stride.
inline LuxPoints checked_array(const Queue& queue, LuxGroup group, const void* points, LuxPointFormat format,
                               size_t count, const char* name) {
  return checked_points(queue, group, {lux_host_buffer(points, SIZE_MAX), format, 0}, count, name);
}

// Whether each of `count` points is good for `step`.
inline std::vector<uint8_t> good_points(const Steps& steps, LuxPointStep step, LuxGroup group,
                                        const LuxPoints& points, size_t count, const LuxPoints& out = {}) {
  std::vector<uint8_t> good(count);
  steps.convert(step, group, points, count, out, host_array(good));
  return good;
}

}  // namespace lux::core
