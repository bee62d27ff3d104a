// How a task's work is cut for lanes and threads.
#pragma once

#include <lux/gpu/plugin/pairing.h>

#include <vector>

namespace lux::cpu::LUX_LEVEL {

// Pairs of one product that share a Miller loop, whose result is partial number `partial`.
struct Loop {
  uint32_t first, count, partial;
};

struct PairingPlan {
  std::vector<Loop> loops;               // longest first
  std::vector<uint32_t> first_partials;  // of each product, and the end
  // So many of the first loops, and of the first products, go to the wide engine, and the rest to the narrow
  // one.
  size_t wide_loops = 0, wide_products = 0;

  explicit PairingPlan(const LuxPairingTask& task);
};

double pairing_seconds(LuxQueue*, LuxCurve curve, size_t pairs, size_t products);

// Instantiated in the file of each curve.
template <class Pairing>
void run_products(const LuxPairingTask& task, const PairingPlan& plan);

}  // namespace lux::cpu::LUX_LEVEL
