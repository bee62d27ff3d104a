// The blind rotation of a few ciphertexts, each on a cluster of SMs.
//
// A step has three exchanges across the cluster: the rotated accumulator, and the middle of each transform.
// Each is a set of remote stores that complete a barrier in the receiving block. A block cannot send an
// exchange's next round before it has received a later exchange from every block, so no inbox is overwritten
// early.
#include <cooperative_groups.h>

#include "backends/cuda/fhe/rotation_warp.cuh"

namespace lux::cuda::rotation {
namespace {

using namespace cluster;

// More would leave a thread too few registers.
constexpr int kMostWarps = 12;

// Followed by two slices of the key, the RowMemory and the WarpMemory.
struct alignas(128) BlockMemory {
  uint64_t rotated[kColumns][kBlockWords];
  Barriers barriers;
};

LUX_INLINE int warps_of(const Job& job) { return kColumns * std::max(job.levels, job.limbs.count); }

#if __CUDA_ARCH__ >= 900

namespace ptx = ::cuda::ptx;

// One thread tells each barrier what to expect, and fetches the key two steps ahead.
__device__ void supply(const Job& job, int block, int blocks, Barriers& barriers, Point* slices) {
  const uint32_t slice_bytes = job.slice_size() * sizeof(Point), poly_bytes = kSlicePoints * sizeof(Point);
  const auto fetch = [&](size_t i) {
    if (i >= job.n) return;
    barriers.key[i % 2].arrive_expecting(slice_bytes);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, slices + i % 2 * job.slice_size(),
                       job.key + (i * blocks + block) * job.slice_size(), slice_bytes,
                       barriers.key[i % 2].address());
  };
  fetch(0);
  fetch(1);
  for (uint32_t i = 0; i < job.n; ++i) {
    barriers.rotated.arrive_expecting(kColumns * poly_bytes);
    barriers.forward.arrive_expecting(job.rows() * poly_bytes);
    barriers.inverse.arrive_expecting(kColumns * job.limbs.count * poly_bytes);
    barriers.inverse.wait(i % 2);
    fetch(i + 2);
  }
}

// Warp w works on column w % 2: forward for level w / 2, and back for limb w / 2, if there are so many. Each
// has its own copy of the block's coefficients. `Plain` says that there is one level and one limb.
template <int M, bool Plain>
__device__ void work(const Job& job, int block, BlockMemory& shared, Point* slices) {
  constexpr int kBlocks = M / kSlicePoints;
  const int lane = threadIdx.x % kLanes, warp = threadIdx.x / kLanes, column = warp % kColumns;
  const int part = Plain ? 0 : warp / kColumns, levels = Plain ? 1 : job.levels,
            limbs = Plain ? 1 : job.limbs.count;
  const auto sync = [&] { asm volatile("bar.sync 1, %0;" ::"r"(blockDim.x - kLanes) : "memory"); };
  const int slice_size = limbs * kColumns * levels * kSliceRow;
  auto* rows = reinterpret_cast<RowMemory*>(slices + 2 * slice_size);
  auto* warps = reinterpret_cast<WarpMemory*>(rows + kColumns * levels);
  const WarpTransform<M> transform(job.roots, block, warps[warp], shared.barriers);
  const math::fhe::WordGadget<uint64_t> gadget(levels, job.base_log);
  const size_t item = blockIdx.x / kBlocks;
  const uint32_t* rotations = job.rotations + item * job.n;
  uint64_t* words = job.accumulators + (item * kColumns + column) * 2 * M + lane * kBlocks + block;
  uint64_t acc[kWordsHeld];
#pragma unroll
  for (int r = 0; r < kWordsHeld; ++r) acc[r] = words[r * kLanes * kBlocks];

  uint32_t next = rotations[0];
#pragma unroll 1
  for (uint32_t i = 0; i < job.n; ++i) {
    const uint32_t moved = block + next, parity = i % 2;
    next = rotations[min(i + 1, job.n - 1)];
    if (part == 0) {
#pragma unroll
      for (int r = 0; r < kWordsHeld; ++r) {
        const uint32_t to = lane + r * kLanes + moved / kBlocks;
        send(moved % kBlocks, &shared.rotated[column][to % kBlockWords],
             to / kBlockWords % 2 != 0 ? -acc[r] : acc[r], shared.barriers.rotated);
      }
    }
    shared.barriers.key[parity].wait(i / 2 % 2);
    Point x[kHeld];
    if (part < levels) {
      shared.barriers.rotated.wait(parity);
      const auto digit = [&](int r) {
        return static_cast<double>(
            static_cast<int32_t>(gadget.digit(shared.rotated[column][lane + r * kLanes] - acc[r], part)));
      };
#pragma unroll
      for (int r = 0; r < kHeld; ++r) x[r] = {digit(r), digit(r + kHeld)};
      transform.forward(x, rows[warp].inbox, parity);
#pragma unroll
      for (int r = 0; r < kHeld; ++r) rows[warp].spectrum[lane + r * kLanes] = x[r];
    }
    sync();
    if (part < limbs) {
      const Point* key = slices + parity * slice_size + part * kColumns * levels * kSliceRow;
#pragma unroll
      for (Point& sum : x) sum = {};
      for (int level = 0; level < levels; ++level) {
#pragma unroll
        for (int from = 0; from < kColumns; ++from) {
#pragma unroll
          for (int r = 0; r < kHeld; ++r) {
            x[r] = x[r].plus_product(Point{rows[level * kColumns + from].spectrum[lane + r * kLanes]},
                                     Point{key[(from * levels + level) * kSliceRow + column * kSlicePoints +
                                               transform.key_index(r)]});
          }
        }
      }
      transform.inverse(x, parity);
#pragma unroll
      for (int r = 0; r < kWordsHeld; ++r) {
        const double value = r < kHeld ? x[r].re : x[r - kHeld].im;
        const uint64_t addend = limbs > 1 ? job.word<true>(value, part) : job.word<false>(value, part);
        Plain ? acc[r] += addend : warps[warp].addends[lane + r * kLanes] = addend;
      }
    }
    if (Plain) continue;
    sync();
    for (int limb = 0; limb < limbs && part < levels; ++limb) {
#pragma unroll
      for (int r = 0; r < kWordsHeld; ++r)
        acc[r] += warps[limb * kColumns + column].addends[lane + r * kLanes];
    }
  }
#pragma unroll
  for (int r = 0; r < kWordsHeld && part == 0; ++r) words[r * kLanes * kBlocks] = acc[r];
}

#endif

template <int M, bool Plain>
__global__ void __launch_bounds__(((Plain ? kColumns : kMostWarps) + 1) * kLanes, Plain ? 4 : 1)
    rotate(const __grid_constant__ Job job) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ BlockMemory memory[];
  const auto blocks = cooperative_groups::this_cluster();
  Barriers& barriers = memory->barriers;
  if (threadIdx.x == 0) {
    for (auto* barrier : {&barriers.rotated, &barriers.forward, &barriers.key[0], &barriers.key[1]}) {
      barrier->init(1);
    }
    barriers.inverse.init(1 + kLanes * kColumns * job.limbs.count);
  }
  blocks.sync();
  auto* slices = reinterpret_cast<Point*>(memory + 1);
  if (threadIdx.x < blockDim.x - kLanes) {
    work<M, Plain>(job, blocks.block_rank(), *memory, slices);
  } else if (threadIdx.x % kLanes == 0) {
    supply(job, blocks.block_rank(), M / kSlicePoints, barriers, slices);
  }
  blocks.sync();
#endif
}

class Launch {
 public:
  Launch(const Job& job, cudaStream_t stream) {
    const unsigned blocks = job.N / kBlockWords, warps = warps_of(job);
    const bool plain = warps == kColumns;
    kernel = job.N == 1024 ? (plain ? rotate<512, true> : rotate<512, false>)
                           : (plain ? rotate<1024, true> : rotate<1024, false>);
    cluster_.id = cudaLaunchAttributeClusterDimension;
    cluster_.val.clusterDim = {blocks, 1, 1};
    const size_t bytes = sizeof(BlockMemory) + 2 * job.slice_size() * sizeof(Point) +
                         job.rows() * sizeof(RowMemory) + warps * sizeof(WarpMemory);
    config = {job.count * blocks, (warps + 1) * kLanes, bytes, stream, &cluster_, 1};
  }
  Launch(const Launch&) = delete;

  void (*kernel)(Job);
  cudaLaunchConfig_t config;

 private:
  cudaLaunchAttribute cluster_{};
};

}  // namespace

uint32_t resident_clusters(const Device& device, const Job& job) {
  const Launch launch(job, nullptr);
  const size_t room = device.properties().sharedMemPerBlockOptin;
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, launch.kernel), "load a kernel");
  if (compiled.ptxVersion < 90 || warps_of(job) > kMostWarps || launch.config.dynamicSmemBytes > room)
    return 0;
  check(cudaFuncSetAttribute(launch.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room),
        "reserve shared memory");
  int clusters = 0;
  check(cudaOccupancyMaxActiveClusters(&clusters, launch.kernel, &launch.config), "size a cluster");
  return clusters;
}

void rotate_on_clusters(LuxQueue& queue, const Job& job) {
  const Launch launch(job, queue.stream);
  check(cudaLaunchKernelEx(&launch.config, launch.kernel, job), "launch a kernel");
}

}  // namespace lux::cuda::rotation
