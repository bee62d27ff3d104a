// Applies a function from packs to packs along an array.
#pragma once

#include "kernels/common/enqueue.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

inline constexpr int kMapPacks = 2;  // for each thread

template <int N, class In, class Out, class Function>
__global__ __launch_bounds__(kBlock) void map_kernel(const In* input, Out* output, int64_t n,
                                                     Function function) {
  constexpr int kStride = kBlock * N, kTile = kMapPacks * kStride;
  const int64_t first = int64_t{blockIdx.x} * kTile + threadIdx.x * N;
  const int left = at_most(n - first, kTile);
  const auto count = [&](int p) { return left - p * kStride; };
  if (threadIdx.x == 0) prefetch_range(input + first, left);
  await_stream();
  Pack<In, N> packs[kMapPacks];
  Pack<In, N>::load(packs, [&](int p) { return input + first + p * kStride; }, count);
#pragma unroll
  for (int p = 0; p < kMapPacks; ++p) function(packs[p]).store(output + first + p * kStride, count(p));
}

template <class In, class Out, class Function>
void map(const In* input, Out* output, int64_t n, Function function, cudaStream_t stream) {
  constexpr int N = kPack<In> < kPack<Out> ? kPack<In> : kPack<Out>;
  enqueue(map_kernel<N, In, Out, Function>, {grid_for(n, kMapPacks * kBlock * N), kBlock}, stream, input,
          output, n, function);
}

}  // namespace hpc::detail
