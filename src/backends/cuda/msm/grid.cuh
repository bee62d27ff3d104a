#pragma once

#include "backends/cuda/runtime/thread_index.cuh"
#include "common/host.hpp"

namespace lux::cuda::msm {

inline constexpr uint32_t kBlock = 128;

inline unsigned blocks_for(size_t threads) { return static_cast<unsigned>(divide_up(threads, kBlock)); }

}  // namespace lux::cuda::msm
