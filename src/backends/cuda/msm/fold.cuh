// From buckets to the result: two additions a bucket, in as many steps as a bucket's index has bits.
#pragma once

#include "backends/cuda/msm/accumulate.cuh"

namespace lux::cuda::msm {

template <class Curve>
__global__ void __launch_bounds__(kBlock, kThreadsPerSm<Curve> / kBlock)
    fold_kernel(Buckets buckets, uint32_t half_bits) {
  const uint32_t target = buckets.fold_target(half_bits, blockIdx.y, static_cast<uint32_t>(thread_index()));
  if (target == Buckets::kNone) return;
  Sum<Curve>* lower = static_cast<Sum<Curve>*>(buckets.sums) + target;
  add_to<Curve>(lower, lower + (1U << half_bits));
}

// A block for each set, and a thread for each part.
template <class Curve>
__global__ void gather_kernel(Buckets buckets, Sum<Curve>* folded) {
  const Sum<Curve>* part =
      static_cast<Sum<Curve>*>(buckets.sums) + buckets.folded_bucket(blockIdx.x, threadIdx.x);
  store_aligned(folded + thread_index(), load_aligned<Sum<Curve>>(part));
}

template <class Curve>
__device__ __noinline__ void double_in_place(Sum<Curve>* sum) {
  store_aligned(sum, math::twice<Curve>(load_aligned<Sum<Curve>>(sum)));
}

inline constexpr uint32_t kMostWindows = 64;

// A block for each sum, and a thread for each window.
template <class Curve>
__global__ void __launch_bounds__(kMostWindows)
    combine_kernel(Windows windows, const Sum<Curve>* folded, uint8_t* results) {
  __shared__ alignas(16) Sum<Curve> totals[kMostWindows];
  Sum<Curve>& total = totals[threadIdx.x];
  total = {};
  weigh_window(
      windows, threadIdx.x, folded + size_t{blockIdx.x} * windows.count * windows.widest(),
      [&] { double_in_place<Curve>(&total); }, [&](const Sum<Curve>* part) { add_to<Curve>(&total, part); });
  for (uint32_t bit = windows.start(threadIdx.x); bit > 0; --bit) double_in_place<Curve>(&total);
  for (uint32_t span = 1; span < windows.count; span *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * span) == 0 && threadIdx.x + span < windows.count)
      add_to<Curve>(&total, &total + span);
  }
  if (threadIdx.x == 0)
    write_result<Curve>(results + blockIdx.x * kResultBytes<Curve>, math::to_affine_var(total));
}

}  // namespace lux::cuda::msm
