// The last, serial step of an MSM.
#pragma once

#include "backends/msm_digits.hpp"

namespace lux::cuda::msm {

// Takes a running sum to 2^width times itself, plus each of the window's buckets times its magnitude.
// `folded` starts at the first set of the sum.
template <class Sum, class Twice, class Add>
LUX_INLINE void weigh_window(const Windows& windows, uint32_t window, const Sum* folded, const Twice& twice,
                             const Add& add) {
  const Sum* parts = folded + window * windows.widest();
  twice();
  for (uint32_t part = windows.width(window) - 1; part > 0; --part) {
    twice();
    add(parts + part);
  }
  add(parts);
}

// The result of one sum, with all memory on the host.
void combine_on_host(LuxGroup group, const Windows& windows, const void* folded, uint8_t* result);

}  // namespace lux::cuda::msm
