#pragma once

#include <array>
#include <cstdint>

#include "common/error.hpp"

namespace lux {

// Refuses a field of a LuxKernelGrid that is 0 or above `most` along some axis.
inline void require_extent(const char* field, const uint32_t (&extent)[3],
                           const std::array<int64_t, 3>& most) {
  for (size_t axis = 0; axis < most.size(); ++axis) {
    require(extent[axis] != 0 && extent[axis] <= most[axis], "grid.", field, "[", axis, "] is ", extent[axis],
            ", and must be from 1 to ", most[axis]);
  }
}

}  // namespace lux
