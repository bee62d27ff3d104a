// Launches whose clusters the caller shapes.
#pragma once

#include "kernels/common/enqueue.cuh"

namespace hpc::detail {

__host__ __device__ inline size_t volume(dim3 dims) { return size_t{dims.x} * dims.y * dims.z; }

inline bool fits(dim3 dims, dim3 most) {
  return dims.x - 1 < most.x && dims.y - 1 < most.y && dims.z - 1 < most.z;  // 0 wraps
}

inline bool is_portable_cluster(dim3 dims) {
  return fits(dims, {kPortableCluster, kPortableCluster, kPortableCluster}) &&
         volume(dims) <= kPortableCluster;
}

// Clusters of one block are an ordinary launch, which any GPU takes.
template <class Kernel, class... Args>
void launch_clusters(Kernel* kernel, dim3 grid, dim3 cluster, dim3 block, size_t shared_bytes,
                     cudaStream_t stream, const Args&... args) {
  cudaLaunchAttribute shape{};
  shape.id = cudaLaunchAttributeClusterDimension;
  shape.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t launch{grid, block, shared_bytes, stream, &shape, volume(cluster) > 1 ? 1U : 0U};
  CUDA_CHECK(cudaLaunchKernelEx(&launch, kernel, args...));
}

}  // namespace hpc::detail
