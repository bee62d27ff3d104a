// Fixed points with their small multiples, for sums of 64 terms.
#pragma once

#include "api/cell/circuit.hpp"

namespace lux::eth::cell {

class PointTable {
 public:
  // `points` are dense LUX_POINTS_XY in device memory.
  PointTable(const core::Steps& steps, const LuxBuffer& points) {
    const size_t count = points.size / sizeof(G1);
    memory_ = steps.allocate(count * LUX_TABLE_POINT_BYTES);
    core::check(steps.table.cell->fill_table(steps.handle(), points.data, count, memory_.buffer().data));
    steps.queue->sync();
  }

  // A point for each row of `scalars`, as in LuxTableSums.
  core::Temporary sums(const core::Steps& steps, const LuxBuffer& scalars, size_t batch) const {
    const size_t count = scalars.size / LUX_ETH_CELL_BYTES;
    core::Temporary out = steps.allocate(count * kPointBytes);
    const LuxTableSums task{count, batch, memory_.buffer().data, scalars.data, out.buffer().data};
    core::check(steps.table.cell->sum_table(steps.handle(), &task));
    return out;
  }

 private:
  core::Temporary memory_;
};

}  // namespace lux::eth::cell
