#include "backends/cuda/curve/kernels.cuh"
#include "math/curve/ed25519.hpp"

namespace lux::cuda {

template void launch_points<math::Ed25519>(const PointPiece&, const Stage&);

}  // namespace lux::cuda
