#include "backends/cuda/cell/cell.hpp"

namespace lux::cuda {
namespace cell {
namespace {

// As measured on an H100, and scaled by the number of multiprocessors.
double work_seconds(LuxQueue* queue, double longest_chain, double products) {
  constexpr double kProductOnOneThread = 1e-6, kProductOnOneSm = 5e-9;
  return std::max(kProductOnOneThread * longest_chain,
                  kProductOnOneSm * products / queue->device.properties().multiProcessorCount);
}

double table_seconds(LuxQueue* queue, size_t count) {
  constexpr double kAdding = 20'000, kWeighing = 1100;
  const auto sums = static_cast<double>(count);
  return work_seconds(queue, 190, kAdding * sums) + work_seconds(queue, kWeighing / 2, 2 * kWeighing * sums);
}

double point_seconds(LuxQueue* queue, size_t count, uint32_t products) {
  if (count == 0) return 0;
  const double sharing = uses_quads(*queue, count) ? 2 : 1;
  return work_seconds(queue, products / sharing, sharing * static_cast<double>(count * products));
}

}  // namespace
}  // namespace cell

extern constinit const LuxCellOps cell_ops{
    .size = sizeof(LuxCellOps),
    .sum_rows = queue_entry<cell::sum_rows>,
    .sum_points = queue_entry<cell::sum_points>,
    .fill_table = queue_entry<cell::fill_table>,
    .sum_table = queue_entry<cell::sum_table>,
    .table_seconds = cell::table_seconds,
    .point_seconds = cell::point_seconds,
};

}  // namespace lux::cuda
