#define LUX_SMALL_CODE
#include "backends/cuda/msm/launch.cuh"
#include "math/curve/bls12_381.hpp"

template const lux::cuda::msm::CurveKernels& lux::cuda::msm::kernels_of<lux::math::Bls12381G2>();
