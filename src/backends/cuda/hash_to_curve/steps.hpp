#pragma once

#include <lux/gpu/plugin/hash_to_curve.h>

#include "backends/cuda/runtime/queue.hpp"

namespace lux::cuda {

void expand_messages(LuxQueue& queue, const LuxExpandTask* task);
void map_to_points(LuxQueue& queue, const LuxMapTask* task);

// Whether so few items of G2 are done sooner with eight threads to each.
inline bool maps_in_teams(const Device& device, size_t count) {
  constexpr size_t kMostOnAnSm = 80;
  return count <= kMostOnAnSm * device.properties().multiProcessorCount;
}

}  // namespace lux::cuda
