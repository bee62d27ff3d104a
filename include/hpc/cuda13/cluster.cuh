#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::cuda13 {

// The launch, exactly as given; the defaults fill a large GPU.
struct ClusterConfig {
  dim3 cluster_dims = 1;  // at most 8 blocks
  dim3 grid_dims = 1024;  // in blocks: a multiple of cluster_dims along each axis
  dim3 block_dims = 256;  // at most 1024 threads
  // false passes every block's sum through global memory, and needs cluster_dims of 1.
  bool use_cluster = true;
};

// output[0] = the sum of the n inputs. The blocks of a cluster add theirs through distributed shared memory,
// or before sm_90 through global memory. Runs of up to 32 are summed in float and the rest in double, in an
// order that only n and the configuration decide.
template <Float T>
void cluster_reduce(const T* input, T* output, size_t n, const ClusterConfig& config,
                    cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::cuda13
