#include "backends/cpu/pairing/products.hpp"

namespace lux::cpu::LUX_LEVEL {

template void run_products<math::Bn254Pairing>(const LuxPairingTask&, const PairingPlan&);

}  // namespace lux::cpu::LUX_LEVEL
