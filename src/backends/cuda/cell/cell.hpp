#pragma once

#include <lux/gpu/plugin/cell.h>

#include "backends/cuda/runtime/queue.hpp"

namespace lux::cuda::cell {

inline constexpr unsigned kThreads = 128;

void sum_rows(LuxQueue& queue, const LuxRowSums* task);
void sum_points(LuxQueue& queue, const LuxPointSums* task);
void fill_table(LuxQueue& queue, const void* points, size_t count, void* table);
void sum_table(LuxQueue& queue, const LuxTableSums* task);

}  // namespace lux::cuda::cell
