// Applies a function of two packs to operands that may repeat.
#pragma once

#include "kernels/common/enqueue.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

template <class T>
__device__ Pack<T> load_or_repeat(const T* data, int64_t step) {
  if (step != 0) return Pack<T>::load(data, kPack<T>);
  return Pack<T>::of([value = *data](int) { return value; });
}

// A thread makes one pack of the output. Unless that crosses the end of a row, it is located once.
template <class T, class Function>
__global__ __launch_bounds__(kBlock) void zip_kernel(const T* a, const T* b, T* output,
                                                     const __grid_constant__ Locator locate,
                                                     Function function) {
  const int64_t first = thread_index() * kPack<T>;
  const int count = at_most(locate.count() - first, kPack<T>);
  Locator::Position at = locate(first);
  if (threadIdx.x == 0) {
    const int run = at_most(at.run, kBlock * kPack<T>);
    prefetch_range(a + at.a, run * locate.a_step());
    prefetch_range(b + at.b, run * locate.b_step());
  }
  await_stream();
  if (count <= 0) return;
  Pack<T> x, y;
  if (at.run >= kPack<T>) {
    x = load_or_repeat(a + at.a, locate.a_step());
    y = load_or_repeat(b + at.b, locate.b_step());
  } else {
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) {
      if (i == count) break;
      if (at.run == 0) at = locate(first + i);
      x.insert(i, a[at.a]);
      y.insert(i, b[at.b]);
      at = {at.a + locate.a_step(), at.b + locate.b_step(), at.run - 1};
    }
  }
  function(x, y).store(output + first, count);
}

template <class T, class Function>
void zip(const T* a, const T* b, T* output, const Broadcast& layout, Function function, cudaStream_t stream) {
  const Locator locate(layout);
  enqueue(zip_kernel<T, Function>, {grid_for(locate.count(), kBlock * kPack<T>), kBlock}, stream, a, b,
          output, locate, function);
}

}  // namespace hpc::detail
