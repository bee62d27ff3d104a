// A sum in three stages: each block's in its shared memory, each cluster's in its first block, which reads
// the others' shared memory, and, if there are several clusters, theirs in a second launch.
#include "cuda13/cluster.cuh"

#include <cooperative_groups.h>

#include "kernels/common/index.cuh"
#include "kernels/common/pack.cuh"
#include "kernels/cuda13/clusters.cuh"
#include "kernels/reduction/group.cuh"

namespace hpc::cuda13 {
namespace {

using namespace detail;
namespace cg = cooperative_groups;

constexpr unsigned kMostThreads = 1024;
constexpr int kPacksInFlight = 4;

template <class T>
__device__ double thread_sum(const T* input, int64_t n) {
  constexpr int N = kPack<T>;
  const cg::grid_group grid = cg::this_grid();
  const int64_t stride = grid.num_threads() * N;
  double sum = 0;
  for (int64_t at = grid.thread_rank() * N; at < n; at += kPacksInFlight * stride) {
    Pack<T> packs[kPacksInFlight];
    Pack<T>::load(
        packs, [&](int p) { return input + at + p * stride; },
        [&](int p) { return at_most(max(n - at - p * stride, int64_t{0}), N); });
    sum +=
        merge_pairwise<Sum<Wide<T>>, kPacksInFlight * N>([&](int v) { return widen(packs[v / N][v % N]); });
  }
  return sum;
}

// Leaves the block's total in sums[0]. A block may have any size, so this uses no warps.
__device__ void sum_block(double* sums, double mine) {
  const cg::thread_block block = cg::this_thread_block();
  const unsigned thread = block.thread_rank();
  sums[thread] = mine;
  block.sync();
  for (unsigned left = block.num_threads(); left > 1;) {
    const unsigned kept = (left + 1) / 2;
    if (thread + kept < left) sums[thread] += sums[thread + kept];
    block.sync();
    left = kept;
  }
}

// Writes one total for each cluster.
template <class In, class Out>
__global__ __launch_bounds__(kMostThreads) void cluster_sum_kernel(const In* input, Out* totals, int64_t n) {
  __shared__ double sums[kMostThreads];
  sum_block(sums, thread_sum(input, n));
  const bool first_thread = cg::this_thread_block().thread_rank() == 0;
#if __CUDA_ARCH__ >= 900
  const cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  if (first_thread && cluster.block_rank() == 0) {
    double total = 0;
    for (unsigned rank = 0; rank < cluster.num_blocks(); ++rank)
      total += *cluster.map_shared_rank(sums, rank);
    totals[cg::this_grid().cluster_rank()] = static_cast<Out>(total);
  }
  cluster.sync();  // A block's shared memory ends with the block.
#else
  if (first_thread) totals[cg::this_grid().block_rank()] = static_cast<Out>(sums[0]);
#endif
}

}  // namespace

template <Float T>
void cluster_reduce(const T* input, T* output, size_t n, const ClusterConfig& config, cudaStream_t stream,
                    const Allocator& allocator) {
  const Arguments check("cluster_reduce");
  check.pointer("input", input);
  check.pointer("output", output);
  const int64_t count = check.size("n", static_cast<int64_t>(n));
  const dim3 grid = config.grid_dims, block = config.block_dims;
  dim3 cluster = config.cluster_dims;
  check.require(fits(block, {kMostThreads, kMostThreads, 64}) && volume(block) <= kMostThreads, "block_dims",
                "must have 1 to 1024 threads, and at most 64 along z");
  check.require(fits(grid, {INT32_MAX, UINT16_MAX, UINT16_MAX}) && volume(grid) <= INT32_MAX, "grid_dims",
                "must have 1 to 2^31 - 1 blocks, and at most 65535 along y and z");
  check.require(is_portable_cluster(cluster), "cluster_dims", "must have 1 to 8 blocks");
  check.require(config.use_cluster || volume(cluster) == 1, "cluster_dims",
                "must be 1 if use_cluster is false");
  check.require(grid.x % cluster.x == 0 && grid.y % cluster.y == 0 && grid.z % cluster.z == 0, "grid_dims",
                "must be a multiple of cluster_dims");
  if (largest_cluster() == 0) cluster = 1;

  const auto clusters = static_cast<int64_t>(volume(grid) / volume(cluster));
  if (clusters == 1)
    return launch_clusters(cluster_sum_kernel<T, T>, grid, cluster, block, 0, stream, input, output, count);
  const Workspace<double> totals(clusters, stream, allocator);
  launch_clusters(cluster_sum_kernel<T, double>, grid, cluster, block, 0, stream, input, totals.data(),
                  count);
  cluster_sum_kernel<<<1, kBlock, 0, stream>>>(totals.data(), output, clusters);
  CUDA_CHECK_LAST();
}

#define HPC_CLUSTER_REDUCE(T) \
  template void cluster_reduce(const T*, T*, size_t, const ClusterConfig&, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_CLUSTER_REDUCE)

}  // namespace hpc::cuda13
