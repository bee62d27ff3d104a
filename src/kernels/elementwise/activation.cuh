// The smooth activations, for a result that will be rounded to T.
#pragma once

#include "common/types.cuh"
#include "math/tensor/scalar.hpp"

namespace hpc::detail {

// x / (1 + e^-t). A 16-bit result cannot show the two last bits that the quick division loses.
template <class T>
__device__ float times_sigmoid(float x, float t) {
  const float divisor = 1 + expf(-t);
  return Float16<T> ? __fdividef(x, divisor) : x / divisor;
}

template <class T>
__device__ float gelu(float x) {
  return times_sigmoid<T>(x, 2 * lux::math::kGeluScale * x * (1 + lux::math::kGeluCubic * x * x));
}

}  // namespace hpc::detail
