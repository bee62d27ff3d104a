// Each channel keeps a ring of tiles in shared memory: a tile is stored as soon as it has arrived, and its
// place is refilled as soon as the store has read it. No element passes through a register.
#include "cuda13/tma.cuh"

#include <cooperative_groups.h>

#include <algorithm>
#include <bit>

#include "kernels/common/launch.cuh"
#include "kernels/common/tma.cuh"
#include "kernels/cuda13/clusters.cuh"

namespace hpc::cuda13 {
namespace {

using namespace detail;

constexpr int kMostChannels = 32, kDeepest = 16, kLongestBoxSide = 256;
constexpr int kBoxAlignment = 128, kLargestTile = 4 << 10, kSharedBudget = 64 << 10;  // bytes
constexpr int kRoundsOfRing = 2;

struct Tiles {
  Extent matrix, box;
  int64_t patches_across, patches;  // A patch has one tile for each block of a cluster.
  int box_bytes, slot_bytes, depth;
};

__global__ __launch_bounds__(kMostChannels* kWarp) void tma_copy_kernel(
    const __grid_constant__ CUtensorMap source, const __grid_constant__ CUtensorMap destination,
    const Tiles tiles) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ __align__(kBoxAlignment) std::byte slots[];
  if (threadIdx.x != 0) return;
  const int channel = threadIdx.y, channels = blockDim.y;
  std::byte* ring = slots + channel * tiles.depth * tiles.slot_bytes;
  Mbarrier* arrived =
      reinterpret_cast<Mbarrier*>(slots + channels * tiles.depth * tiles.slot_bytes) + channel * tiles.depth;

  const dim3 cluster = cooperative_groups::this_cluster().dim_blocks();
  const int64_t first = int64_t{blockIdx.x / cluster.x} * channels * tiles.depth * kRoundsOfRing + channel;
  const auto exists = [&](int step) {
    return step < tiles.depth * kRoundsOfRing && first + step * channels < tiles.patches;
  };
  // A tile past the matrix's edge moves to that edge, so that its corner fits an int. It still copies
  // nothing.
  const auto corner = [&](int step) {
    const int64_t patch = first + step * channels;
    const int64_t down = patch / tiles.patches_across * cluster.y + blockIdx.y;
    const int64_t across = patch % tiles.patches_across * cluster.x + blockIdx.x % cluster.x;
    return int2{static_cast<int>(min(across * tiles.box.columns, tiles.matrix.columns)),
                static_cast<int>(min(down * tiles.box.rows, tiles.matrix.rows))};
  };
  const auto load = [&](int step) {
    const int slot = step % tiles.depth;
    const int2 at = corner(step);
    arrived[slot].arrive_expecting(tiles.box_bytes);
    tma_load(ring + slot * tiles.slot_bytes, source, at.y, at.x, arrived[slot]);
  };

  for (int slot = 0; slot < tiles.depth; ++slot) arrived[slot].init(1);
  cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
  for (int step = 0; step < tiles.depth && exists(step); ++step) load(step);
  for (int step = 0; exists(step); ++step) {
    const int slot = step % tiles.depth;
    const int2 at = corner(step);
    arrived[slot].wait(step / tiles.depth % 2);
    tma_store(destination, at.y, at.x, ring + slot * tiles.slot_bytes);
    if (!exists(step + tiles.depth)) continue;
    tma_wait_for_stores<0>();
    load(step + tiles.depth);
  }
  tma_wait_for_stores<0>();
#endif
}

// The more tiles a block holds, the smaller they are.
Tiles tiles_of(Extent matrix, int element_bytes, int channels, const TMAConfig& config) {
  const unsigned share = kSharedBudget / (channels * config.pipeline_depth);
  const int slot_bytes = std::min<int>(kLargestTile, std::bit_floor(share)),
            room = slot_bytes / element_bytes;
  const int64_t width = std::min<int64_t>({matrix.columns, kLongestBoxSide, room});
  const int64_t height = std::min<int64_t>({matrix.rows, kLongestBoxSide, room / width});
  const int64_t across = divide_up(matrix.columns, width * config.cluster_width);
  return {.matrix = matrix,
          .box = {height, width},
          .patches_across = across,
          .patches = across * divide_up(matrix.rows, height * config.cluster_height),
          .box_bytes = static_cast<int>(width * height * element_bytes),
          .slot_bytes = slot_bytes,
          .depth = config.pipeline_depth};
}
static_assert(kSharedBudget / (kMostChannels * kDeepest) >= kBoxAlignment);

}  // namespace

template <Float T>
void tma_copy_channels(const T* src, T* dst, int rows, int cols, int channels, const TMAConfig& config,
                       cudaStream_t stream) {
  const Arguments check("tma_copy_2d");
  check.pointer("src", src);
  check.pointer("dst", dst);
  const int64_t count = check.sizes("rows by cols", Axis{rows, cols, 1});
  check.require(channels >= 1 && channels <= kMostChannels, "NUM_CHANNELS", "must be from 1 to 32");
  check.require(config.pipeline_depth >= 1 && config.pipeline_depth <= kDeepest, "pipeline_depth",
                "must be from 1 to 16");
  const dim3 cluster(config.cluster_width, config.cluster_height);
  check.require(is_portable_cluster(cluster), "cluster_width by cluster_height",
                "must be from 1 to 8 blocks");
  check.require(
      config.use_tma || (volume(cluster) == 1 && config.pipeline_depth == TMAConfig{}.pipeline_depth),
      "use_tma", "is false, so there is no cluster or pipeline to configure");

  if (!config.use_tma || !rows_aligned(src, cols) || !rows_aligned(dst, cols) || largest_cluster() == 0) {
    CUDA_CHECK(cudaMemcpyAsync(dst, src, count * sizeof(T), cudaMemcpyDeviceToDevice, stream));
    return;
  }
  const Tiles tiles = tiles_of({rows, cols}, sizeof(T), channels, config);
  const int slots = channels * tiles.depth;
  const dim3 grid(grid_for(tiles.patches, slots * kRoundsOfRing) * cluster.x, cluster.y);
  // Always the same limit, since other threads may be launching the kernel.
  CUDA_CHECK(cudaFuncSetAttribute(tma_copy_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  kSharedBudget + kMostChannels * kDeepest * sizeof(Mbarrier)));
  launch_clusters(tma_copy_kernel, grid, cluster, dim3(kWarp, channels),
                  slots * (tiles.slot_bytes + sizeof(Mbarrier)), stream,
                  tensor_map(src, tiles.matrix, cols, tiles.box),
                  tensor_map(dst, tiles.matrix, cols, tiles.box), tiles);
}

#define HPC_TMA_COPY(T) \
  template void tma_copy_channels(const T*, T*, int, int, int, const TMAConfig&, cudaStream_t);
HPC_EACH_FLOAT(HPC_TMA_COPY)

}  // namespace hpc::cuda13
