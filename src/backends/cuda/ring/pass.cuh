// The kernel of a pass of ring_passes.hpp.
#pragma once

#include "backends/cuda/ring/arithmetic.cuh"
#include "backends/cuda/ring/tile.cuh"

namespace lux::cuda {

// The grid's z is the prime. Its x is the tile and its y the element, unless `by_element`.
struct PassBlock {
  bool by_element;

  __device__ uint32_t thread() const { return threadIdx.x; }
  __device__ uint32_t tile() const { return by_element ? blockIdx.y : blockIdx.x; }
  __device__ uint32_t prime() const { return blockIdx.z; }
  __device__ uint32_t polynomial() const {
    return (by_element ? blockIdx.x : blockIdx.y) * gridDim.z + blockIdx.z;
  }

  __device__ __forceinline__ void load(ThreadWords& x, const uint64_t* first, size_t stride) const {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();  // The kernel may start before the one ahead of it has ended.
#endif
    each_global(first, stride, [&](uint32_t i, const uint64_t* word) { x[i] = __ldcg(word); });
  }
  __device__ __forceinline__ void store(const ThreadWords& x, uint64_t* first, size_t stride) const {
    each_global(first, stride, [&](uint32_t i, uint64_t* word) { *word = x[i]; });
  }

  __device__ __forceinline__ void exchange(ThreadWords& x, uint32_t from, uint32_t to) const {
    cuda::exchange(x, from, to);
  }
  template <uint32_t From, uint32_t To>
  __device__ __forceinline__ void exchange(ThreadWords& x) const {
    cuda::exchange<From, To>(x);
  }
  template <bool Back>
  __device__ __forceinline__ void exchange_reversed(ThreadWords& x, uint32_t tile_bits) const {
    cuda::exchange_reversed<Back>(x, tile_bits);
  }
};

// With two blocks to a multiprocessor, a thread has the registers to load its factors early.
template <class Arithmetic, bool Inverse>
__global__ void __launch_bounds__((1U << kTileBits) / kThreadWords, 2)
    pass_kernel(const __grid_constant__ Pass pass) {
  PassThread<Arithmetic, Inverse, PassBlock>(pass, {pass.by_element}).run();
}

}  // namespace lux::cuda
