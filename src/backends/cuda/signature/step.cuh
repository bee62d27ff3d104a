// Launches a Step of secp256k1_layout.hpp.
#pragma once

#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/cuda/signature/schedule.hpp"
#include "backends/secp256k1_thread.hpp"

namespace lux::cuda::secp256k1 {

using namespace math;
using namespace math::secp256k1;

template <class Step>
__global__ void __launch_bounds__(kMostThreads, 1)
    step_kernel(const Step step, size_t count, const ThreadPoints::Entry* __restrict__ table) {
  const size_t item = thread_index();
  if (item < count) run_step(step, item, ThreadPoints{table});
}

// `count` is not 0.
template <class Step>
void launch_step(const Schedule& schedule, cudaStream_t stream, const Step& step, size_t count) {
  step_kernel<<<divide_up(count, schedule.block_size), schedule.block_size, 0, stream>>>(
      step, count, static_cast<const ThreadPoints::Entry*>(schedule.generator_table));
}

}  // namespace lux::cuda::secp256k1
