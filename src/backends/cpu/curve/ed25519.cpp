#include "math/curve/ed25519.hpp"
#include "backends/cpu/curve/blocks.hpp"

namespace lux::cpu::LUX_LEVEL {

template void run_point_job<math::Ed25519>(const PointJob&);

}  // namespace lux::cpu::LUX_LEVEL
