// Launches with what sm_90 adds: clusters of blocks, and a start that overlaps the previous kernel's end.
#pragma once

#include <type_traits>

#include "common/cuda_check.cuh"

namespace hpc::detail {

inline constexpr int kPortableCluster = 8, kWidestCluster = 16;

// The most blocks in a cluster on the current device, even if each fills a multiprocessor: a power of two, or
// 0 if the device runs code for an older target than sm_90.
int largest_cluster();

struct Grid {
  unsigned blocks;
  dim3 threads;
  unsigned cluster = 1;
  int shared_bytes = 0;  // dynamic
};

// Waits until the stream's earlier kernels have ended, and lets the next one's blocks take up free places.
__device__ inline void await_stream() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Starts to bring aligned bytes into L2. That cache is never stale, so it may come before await_stream().
__device__ inline void prefetch([[maybe_unused]] const void* data, [[maybe_unused]] uint32_t bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(data), "r"(bytes));
#endif
}

// The same for the aligned part of `count` elements, which may be none.
template <class T>
__device__ void prefetch_range(const T* data, int count) {
  const int skip = -reinterpret_cast<uintptr_t>(data) % 16, bytes = (count * int{sizeof(T)} - skip) & -16;
  if (bytes > 0) prefetch(reinterpret_cast<const char*>(data) + skip, bytes);
}

// The kernel may start early, so each thread must call await_stream() before it touches global memory.
template <class... Parameters>
void enqueue(void (*kernel)(Parameters...), Grid grid, cudaStream_t stream,
             std::type_identity_t<Parameters>... arguments) {
  cudaLaunchAttribute attributes[] = {
      {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
       .val = {.programmaticStreamSerializationAllowed = 1}},
      {.id = cudaLaunchAttributeClusterDimension, .val = {.clusterDim = {grid.cluster, 1, 1}}}};
  const unsigned used = grid.cluster > 1 ? 2 : largest_cluster() > 0 ? 1 : 0;
  if (grid.cluster > kPortableCluster) {
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  }
  const cudaLaunchConfig_t config{grid.blocks, grid.threads, size_t(grid.shared_bytes),
                                  stream,      attributes,   used};
  CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
}

}  // namespace hpc::detail
