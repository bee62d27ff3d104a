#include "backends/cuda/curve/kernels.cuh"
#include "math/curve/bls12_381.hpp"

namespace lux::cuda {

template void launch_points<math::Bls12381G1>(const PointPiece&, const Stage&);
template void launch_points<math::Bls12381G2>(const PointPiece&, const Stage&);

}  // namespace lux::cuda
