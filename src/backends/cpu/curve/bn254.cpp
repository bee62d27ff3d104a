#include "math/curve/bn254.hpp"
#include "backends/cpu/curve/blocks.hpp"

namespace lux::cpu::LUX_LEVEL {

template void run_point_job<math::Bn254G1>(const PointJob&);
template void run_point_job<math::Bn254G2>(const PointJob&);

}  // namespace lux::cpu::LUX_LEVEL
