#include "backends/cpu/pairing/plan.hpp"
#include "backends/entry.hpp"
#include "backends/pairing_layout.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

void products(LuxQueue*, const LuxPairingTask* task) {
  const PairingPlan plan(*task);
  with_pairing(task->curve, [&]<class Pairing>(Pairing) { run_products<Pairing>(*task, plan); });
}

}  // namespace

extern constinit const LuxPairingOps pairing_ops{
    .size = sizeof(LuxPairingOps),
    .products = entry<products>,
    .seconds = pairing_seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
