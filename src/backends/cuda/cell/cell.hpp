#pragma once

#include <lux/gpu/plugin/cell.h>

#include "backends/cuda/runtime/queue.hpp"

namespace lux::cuda::cell {

inline constexpr unsigned kThreads = 128, kQuad = 4;

// Whether so few sums of points leave the device room for four threads each.
inline bool uses_quads(const LuxQueue& queue, size_t sums) {
  return sums * kQuad <= size_t{2} * kThreads * queue.device.properties().multiProcessorCount;
}

void sum_rows(LuxQueue& queue, const LuxRowSums* task);
void sum_points(LuxQueue& queue, const LuxPointSums* task);
void fill_table(LuxQueue& queue, const void* points, size_t count, void* table);
void sum_table(LuxQueue& queue, const LuxTableSums* task);

}  // namespace lux::cuda::cell
