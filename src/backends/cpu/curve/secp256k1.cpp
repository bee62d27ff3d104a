#include "math/curve/secp256k1.hpp"
#include "backends/cpu/curve/blocks.hpp"

namespace lux::cpu::LUX_LEVEL {

template void run_point_job<math::Secp256k1>(const PointJob&);

}  // namespace lux::cpu::LUX_LEVEL
