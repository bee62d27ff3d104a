#include "backends/cuda/msm/combine.hpp"

#include "backends/groups.hpp"
#include "math/curve/xyzz.hpp"

namespace lux::cuda::msm {

void combine_on_host(LuxGroup group, const Windows& windows, const void* folded, uint8_t* result) {
  with_curve(group, [&]<class Curve>(Curve) {
    using Sum = math::Xyzz<math::StoredField<Curve, uint64_t>>;
    Sum sum{};
    const auto twice = [&] {
      if (is_zero(sum.zz) == 0) sum = math::twice<Curve>(sum);
    };
    const auto add = [&](const Sum* part) { math::add_var<Curve>(sum, *part); };
    for (uint32_t window = windows.count; window-- > 0;) {
      weigh_window(windows, window, static_cast<const Sum*>(folded), twice, add);
    }
    write_result<Curve>(result, math::to_affine_var(sum));
  });
}

}  // namespace lux::cuda::msm
