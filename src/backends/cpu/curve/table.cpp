#include <memory>

#include "backends/cpu/curve/job.hpp"
#include "backends/cpu/lane_limb.hpp"
#include "backends/entry.hpp"
#include "backends/groups.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

void run(LuxQueue*, const LuxPointTask* task) {
  std::unique_ptr<uint8_t[]> room;
  const auto allocate = [&](size_t size) {
    room = std::make_unique_for_overwrite<uint8_t[]>(size);
    return describe(room.get(), size, LUX_MEMORY_DEVICE);
  };
  run_jobs(*task, 1, allocate, [](const PointJob& job) {
    with_curve(job.group, [&]<class Curve>(Curve) { run_point_job<Curve>(job); });
  });
}

// As measured on the host of docs/performance.md.
double seconds(LuxQueue*, const LuxPointTask* task) {
  constexpr size_t kWidth = kHasLaneField ? LaneLimb::kCount : 1;
  constexpr double kAlone = 28e-9,
                   kProduct = kWidth == 8   ? 4.5e-9
                              : kWidth == 4 ? 15e-9
                                            : kAlone,
                   kWakeUp = 100e-6;
  const double alone = (task->group == LUX_GROUP_ED25519 ? kAlone : kProduct) * expected_products(*task);
  const size_t threads = std::min(thread_count(), divide_up(task->count, kWidth));
  return std::min(alone, kWakeUp + alone / static_cast<double>(threads));
}

}  // namespace

extern constinit const LuxCurveOps curve_ops{
    .size = sizeof(LuxCurveOps),
    .run = entry<run>,
    .seconds = seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
