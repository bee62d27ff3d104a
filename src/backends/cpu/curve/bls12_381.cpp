#include "math/curve/bls12_381.hpp"
#include "backends/cpu/curve/blocks.hpp"

namespace lux::cpu::LUX_LEVEL {

template void run_point_job<math::Bls12381G1>(const PointJob&);
template void run_point_job<math::Bls12381G2>(const PointJob&);

}  // namespace lux::cpu::LUX_LEVEL
