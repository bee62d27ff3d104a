#include "kernels/common/enqueue.cuh"

#include <algorithm>
#include <bit>

#include "kernels/common/device.cuh"

namespace hpc::detail {
namespace {

__global__ void probe_kernel() {}

// The device's own version would not do: a new one can run the PTX of an old target.
int find_largest_cluster() {
  cudaFuncAttributes probe{};
  CUDA_CHECK(cudaFuncGetAttributes(&probe, probe_kernel));
  if (probe.ptxVersion < 90) return 0;
  CUDA_CHECK(cudaFuncSetAttribute(probe_kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  const int shared_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  CUDA_CHECK(cudaFuncSetAttribute(probe_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const cudaLaunchConfig_t config{.gridDim = kWidestCluster,
                                  .blockDim = probe.maxThreadsPerBlock,
                                  .dynamicSmemBytes = size_t(shared_bytes)};
  int blocks = 0;
  CUDA_CHECK(cudaOccupancyMaxPotentialClusterSize(&blocks, probe_kernel, &config));
  return std::bit_floor<unsigned>(std::min(blocks, kWidestCluster));
}

}  // namespace

int largest_cluster() {
  thread_local int known_device = -1, blocks = 0;
  int device = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  if (device != known_device) {
    blocks = find_largest_cluster();
    known_device = device;
  }
  return blocks;
}

}  // namespace hpc::detail
