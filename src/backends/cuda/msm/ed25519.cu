#define LUX_SMALL_CODE
#include "backends/cuda/msm/launch.cuh"
#include "math/curve/ed25519.hpp"

template const lux::cuda::msm::CurveKernels& lux::cuda::msm::kernels_of<lux::math::Ed25519>();
