#include "backends/cuda/msm/launch.cuh"
#include "math/curve/bn254.hpp"

template const lux::cuda::msm::CurveKernels& lux::cuda::msm::kernels_of<lux::math::Bn254G1>();
