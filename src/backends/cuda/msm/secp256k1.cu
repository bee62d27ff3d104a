#include "backends/cuda/msm/launch.cuh"
#include "math/curve/secp256k1.hpp"

template const lux::cuda::msm::CurveKernels& lux::cuda::msm::kernels_of<lux::math::Secp256k1>();
