#pragma once

#include "common/host.hpp"

namespace lux::cuda::msm {

inline constexpr uint32_t kBlock = 128;

inline unsigned blocks_for(size_t threads) { return static_cast<unsigned>(divide_up(threads, kBlock)); }

__device__ inline size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

}  // namespace lux::cuda::msm
