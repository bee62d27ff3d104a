#include "backends/cpu/hash_to_curve/steps.hpp"
#include "backends/cpu/lane_limb.hpp"
#include "backends/entry.hpp"
#include "backends/map_layout.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kWidth = kHasLaneField ? LaneLimb::kCount : 1;

double on_threads(double alone, size_t parts) {
  constexpr double kWakeUp = 100e-6;
  return std::min(alone, kWakeUp + alone / static_cast<double>(std::min(thread_count(), parts)));
}

// These are rough times on the host of docs/performance.md.
double expand_seconds(LuxQueue*, size_t count, size_t bytes, size_t longest) {
  constexpr double kByte = kWidth == 1 ? 3e-9 : 0.7e-9, kOverheadBytes = 1200;
  const double all = kByte * (static_cast<double>(bytes) + kOverheadBytes * static_cast<double>(count));
  return std::max(kByte * static_cast<double>(longest), on_threads(all, count));
}

double map_seconds(LuxQueue*, LuxGroup group, size_t count, uint32_t elements) {
  constexpr double kProduct = kWidth == 8 ? 9e-9 : kWidth == 4 ? 28e-9 : 60e-9;
  const MapProducts products(group);
  const size_t lanes = std::max(count, kWidth / 2);
  return on_threads(kProduct * (products.element * elements + products.item) * static_cast<double>(lanes),
                    divide_up(count, kWidth));
}

}  // namespace

extern constinit const LuxHashToCurveOps hash_to_curve_ops{
    .size = sizeof(LuxHashToCurveOps),
    .expand = entry<expand_messages>,
    .map = entry<map_to_points>,
    .expand_seconds = expand_seconds,
    .map_seconds = map_seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
