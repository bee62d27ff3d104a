// The kernels that add sorted entries to their buckets.
#pragma once

#include "backends/cuda/msm/affine.cuh"

namespace lux::cuda::msm {

template <class Curve>
__device__ Sum<Curve>* bucket_of(const Buckets& buckets, uint32_t key) {
  const uint32_t bits = buckets.bits();
  return static_cast<Sum<Curve>*>(buckets.sums) + (key >> (bits + 1) << bits | (key & ((1U << bits) - 1)));
}

template <class Curve>
__global__ void __launch_bounds__(kBlock, kThreadsPerSm<Curve> / kBlock)
    accumulate_kernel(const Point<Curve>* __restrict__ points, Entries entries, Tasks tasks, Buckets buckets,
                      bool fresh) {
  const size_t task = thread_index();
  if (task >= tasks.capacity || tasks.length(task) == 0) return;
  uint32_t at = tasks.starts[task];
  const uint32_t end = at + tasks.length(task), key = entries.keys[at];
  Sum<Curve>* target = bucket_of<Curve>(buckets, key);
  if (at > 0 && entries.keys[at - 1] == key) {
    const uint32_t head = at / tasks.span(*entries.count);
    target = static_cast<Sum<Curve>*>(tasks.heads) + head;
    tasks.arrivals[head] = 0;
    fresh = true;
  }

  Sum<Curve> sum = fresh ? Sum<Curve>{} : load_aligned<Sum<Curve>>(target);
  const uint32_t summed = kFewestShared<Curve> != 0 ? min(tasks.affine_length(), end - at) : 0;
  bool resumes = summed > 1;
  if (resumes) at += summed - 1;
  for (uint32_t next = entries.points[at]; at < end; resumes = false) {
    using State = AffineState<math::StoredField<Curve, uint32_t>>;
    const State state(tasks, task);
    const Point<Curve> point =
        resumes ? Point<Curve>{state.get(State::kX), state.get(State::kY)} : point_of<Curve>(points, next);
    if (++at < end) next = entries.points[at];
    if (is_infinity(point) == 0) math::add_var<Curve>(sum, point);
  }
  store_aligned(target, sum);
}

// The one copy of the general addition.
template <class Curve>
__device__ __noinline__ void add_to(Sum<Curve>* target, const Sum<Curve>* other) {
  auto sum = load_aligned<Sum<Curve>>(target);
  math::add_var<Curve>(sum, load_aligned<Sum<Curve>>(other));
  store_aligned(target, sum);
}

// How many steps from 1 on `holds` for, given that it holds for all up to some point and no later.
template <class Holds>
__device__ uint32_t extent(const Holds& holds) {
  uint32_t known = 0, step = 1;
  for (; holds(known + step); step *= 2) known += step;
  for (step /= 2; step > 0; step /= 2) known += holds(known + step) ? step : 0;
  return known;
}

// A bucket and its heads are the leaves of a binary tree. The thread that reaches a node second adds its
// children.
template <class Curve>
__global__ void __launch_bounds__(kBlock) merge_kernel(Entries entries, Tasks tasks, Buckets buckets) {
  const auto head = static_cast<uint32_t>(thread_index());
  const uint32_t total = *entries.count, span = tasks.span(total);
  if (head == 0 || size_t{head} * span >= total) return;
  const uint32_t key = entries.keys[head * span];
  const uint32_t leaf =
      extent([&](uint32_t back) { return back <= head && entries.keys[(head - back) * span] == key; });
  if (leaf == 0) return;
  const uint32_t last = leaf + extent([&](uint32_t on) {
                          return size_t{head + on} * span < total && entries.keys[(head + on) * span] == key;
                        });
  if (leaf % 2 == 0 && leaf != last) return;

  Sum<Curve>* leaves = static_cast<Sum<Curve>*>(tasks.heads) + (head - leaf);
  for (uint32_t width = 1; width <= last; width *= 2) {
    const uint32_t left = leaf & ~(2 * width - 1), right = left + width;
    if (right > last) continue;
    if (width > 1) {
      __threadfence();
      if (atomicAdd(tasks.arrivals + (head - leaf) + right, 1) == 0) return;
      __threadfence();
    }
    add_to<Curve>(left == 0 ? bucket_of<Curve>(buckets, key) : leaves + left, leaves + right);
  }
}

}  // namespace lux::cuda::msm
