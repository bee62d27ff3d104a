#include "backends/cpu/cell/cell.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace cell {
namespace {

// As measured on the host of docs/performance.md: a product in all lanes, with its share of the sums.
constexpr double kProduct = kWidth == 8 ? 65e-9 : kWidth == 4 ? 100e-9 : 50e-9;

// `count` items, in groups that one thread takes at a time.
double groups_seconds(size_t count, size_t group, double products_each) {
  return kProduct * products_each * static_cast<double>(divide_up(divide_up(count, group), thread_count()));
}

double table_seconds(LuxQueue*, size_t count) {
  constexpr double kProducts = 7 * kWindowTerms * kWindows + 1100;
  const size_t together = std::min(count, kSumsTogether);
  return groups_seconds(count, kSumsTogether, kProducts * static_cast<double>(together) / kWidth + 1000);
}

double point_seconds(LuxQueue*, size_t count, uint32_t products) {
  return groups_seconds(count, kWidth, products);
}

}  // namespace
}  // namespace cell

extern constinit const LuxCellOps cell_ops{
    .size = sizeof(LuxCellOps),
    .sum_rows = entry<cell::sum_rows>,
    .sum_points = entry<cell::sum_points>,
    .fill_table = entry<cell::fill_table>,
    .sum_table = entry<cell::sum_table>,
    .table_seconds = cell::table_seconds,
    .point_seconds = cell::point_seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
