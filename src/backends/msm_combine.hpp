// The last, serial step of an MSM on a GPU, where the host does it.
#pragma once

#include "backends/groups.hpp"
#include "backends/msm_buckets.hpp"
#include "common/host.hpp"

namespace lux::gpu_msm {

// The results of the buckets' sums, with `folded` and `results` in host memory.
inline void combine_on_host(LuxGroup group, const Buckets& buckets, const void* folded, uint8_t* results) {
  const Windows& windows = buckets.windows;
  with_curve(group, [&]<class Curve>(Curve) {
    using Part = math::Xyzz<math::StoredField<Curve, uint64_t>>;
    parallel_for(buckets.batch, [&](size_t i) {
      const Part* parts = static_cast<const Part*>(folded) + i * windows.count * windows.widest();
      Part sum{};
      const auto twice = [&] {
        if (is_zero(sum.zz) == 0) sum = math::twice<Curve>(sum);
      };
      const auto add = [&](const Part* part) { math::add_var<Curve>(sum, *part); };
      for (uint32_t window = windows.count; window-- > 0;) weigh_window(windows, window, parts, twice, add);
      write_result<Curve>(results + i * kResultBytes<Curve>, math::to_affine_var(sum));
    });
  });
}

}  // namespace lux::gpu_msm
