#include "backends/cuda/curve/kernels.cuh"
#include "math/curve/secp256k1.hpp"

namespace lux::cuda {

template void launch_points<math::Secp256k1>(const PointPiece&, const Stage&);

}  // namespace lux::cuda
