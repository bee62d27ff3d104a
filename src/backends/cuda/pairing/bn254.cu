#include "backends/cuda/pairing/kernels.cuh"

namespace lux::cuda {

template void launch_products<math::Bn254Pairing>(const PairingWork&, uint32_t, cudaStream_t);

}  // namespace lux::cuda
