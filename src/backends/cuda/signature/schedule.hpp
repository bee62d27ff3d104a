// How a batch on secp256k1 is cut up, and the generator's table.
#pragma once

#include "backends/cuda/runtime/items.hpp"

namespace lux::cuda::secp256k1 {

inline constexpr size_t kMostThreads = 512;  // all that one multiprocessor has registers for

// For a whole batch.
struct Schedule {
  // If `gathers`, the items are pointed to.
  Schedule(Device& device, size_t count, bool gathers = false);

  const void* generator_table;
  size_t block_size;
  ItemPlan plan;
};

// For items that each cost `weight` times one of ecrecover.
double step_seconds(const LuxQueue& queue, size_t count, double weight = 1);

}  // namespace lux::cuda::secp256k1
