#include "backends/cpu/pairing/products.hpp"

namespace lux::cpu::LUX_LEVEL {

template void run_products<math::Bls12381Pairing>(const LuxPairingTask&, const PairingPlan&);

}  // namespace lux::cpu::LUX_LEVEL
