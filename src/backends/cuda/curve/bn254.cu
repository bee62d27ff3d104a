#include "backends/cuda/curve/kernels.cuh"
#include "math/curve/bn254.hpp"

namespace lux::cuda {

template void launch_points<math::Bn254G1>(const PointPiece&, const Stage&);
template void launch_points<math::Bn254G2>(const PointPiece&, const Stage&);

}  // namespace lux::cuda
