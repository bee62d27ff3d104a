// Attention with mma.sync. Each warp of a block has 16 queries. A tile of values loads while the scores are
// made, and the next tile of keys while the values are weighed. For decoding a block is a single warp, and
// the many blocks of a multiprocessor keep the memory busy.
#include <cuda_pipeline_primitives.h>

#include "kernels/attention/flash_fragments.cuh"
#include "kernels/attention/flash_kernels.cuh"
#include "kernels/attention/flash_output.cuh"
#include "kernels/common/device.cuh"
#include "kernels/common/enqueue.cuh"

namespace hpc::detail {
namespace {

constexpr int kMostWarps = 4;

// A tile of keys has at most 16 KiB, so a block needs at most 96.
template <class T, int Dim>
constexpr int kKeys = std::min<int>(64, 16384 / (Dim * sizeof(T)));

// Starts to fill the tile from `rows` rows at `first`, and with zeros beyond them.
template <int Dim, class T>
__device__ void start_copy(TileView tile, const T* first, int rows, int dim, bool aligned) {
  constexpr unsigned kChunks = Dim / kPack<T>, kAcross = kChunks < kWarp ? kChunks : kWarp;
  if (aligned) {
#pragma unroll 4
    for (int row = threadIdx.x / kAcross; row < tile.rows; row += blockDim.x / kAcross) {
#pragma unroll
      for (unsigned left = 0; left < kChunks; left += kAcross) {
        const int chunk = left + threadIdx.x % kAcross, column = chunk * kPack<T>;
        const bool exists = row < rows && column < dim;
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                         shared_address(tile.chunk(0, chunk, row, 0))),
                     "l"(first + (exists ? row * dim + column : 0)), "r"(exists ? kChunkBytes : 0)
                     : "memory");
      }
    }
  } else {
#pragma unroll 2
    for (unsigned i = threadIdx.x; i < tile.rows * kChunks; i += blockDim.x) {
      const int row = i / kChunks, column = i % kChunks * kPack<T>, count = row < rows ? dim - column : 0;
      Pack<T>::of([&](int j) {
        return j < count ? first[row * dim + column + j] : T{};
      }).store_aligned(reinterpret_cast<T*>(tile.chunk(0, i % kChunks, row, 0)));
    }
  }
  __pipeline_commit();
}

template <class T, int Dim>
__global__ __launch_bounds__(kMostWarps* kWarp,
                             2) void flash_mma_kernel(const __grid_constant__ FlashProblem<T> p,
                                                      const __grid_constant__ FlashSchedule schedule,
                                                      FlashOutput<T> output, bool aligned) {
  constexpr int kTileKeys = kKeys<T, Dim>, kTileBytes = kTileKeys * Dim * sizeof(T);
  using Products = WarpProducts<T, Dim, kTileKeys>;
  extern __shared__ __align__(kLineBytes) uint8_t shared[];
  const TileView keys{shared, kTileKeys}, values{shared + kTileBytes, kTileKeys};
  const TileView queries{shared + 2 * kTileBytes, static_cast<int>(blockDim.x / kWarp * kWarpQueries)};
  await_stream();

  const FlashShape& shape = p.shape;
  const FlashWork work = schedule.work<kTileKeys>(shape, blockIdx.x);
  const int warp = __shfl_sync(~0U, threadIdx.x / kWarp, 0), top = work.top + warp * kWarpQueries;
  const FlashShape::View view = shape.view(top, kWarpQueries, work.length);
  const auto start = [&](TileView tile, const Heads<T>& heads, int head, int row, int rows) {
    const T* first = heads.data + head * heads.stride + (row < rows ? int64_t{row} * shape.dim : 0);
    start_copy<Dim>(tile, first, rows - row, shape.dim, aligned);
  };
  const auto await_copy = [] {
    __pipeline_wait_prior(0);
    __syncthreads();  // The copy has come for all threads, and the other tile is free.
  };

  start(queries, p.q, work.set, work.top, shape.rows);
  start(keys, p.k, work.key_head, work.first * kTileKeys, work.length);
  RunningSoftmax softmax;
  float sums[Dim / 2] = {};
  for (int key = work.first * kTileKeys; key < work.end * kTileKeys; key += kTileKeys) {
    float scores[kTileKeys / 2] = {};
    await_copy();
    start(values, p.v, work.key_head, key, work.length);
    if (key < view.most) Products::score(scores, queries, warp * kWarpQueries, keys, shape.dim);
    await_copy();
    if (key + kTileKeys < work.end * kTileKeys) start(keys, p.k, work.key_head, key + kTileKeys, work.length);
    if (key >= view.most) continue;
    const Rows<float> factors =
        softmax.take(scores, shape, top, key, work.length, key + kTileKeys > view.least);
    Products::weigh(sums, factors, scores, values, shape.dim);
  }
  const auto totals = softmax.normalize(sums);
  output.store({work.set, top, work.part}, sums, totals);
}

template <class T, int Dim>
void launch(const FlashProblem<T>& p, cudaStream_t stream, const Allocator& allocator) {
  const auto kernel = flash_mma_kernel<T, Dim>;
  const auto bytes_for = [](int warps) {
    return (2 * kKeys<T, Dim> + warps * kWarpQueries) * Dim * int{sizeof(T)};
  };
  const auto warps = static_cast<int>(std::min<int64_t>(kMostWarps, divide_up(p.shape.rows, kWarpQueries)));
  int resident = 0;
  CUDA_CHECK(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes_for(kMostWarps)));
  CUDA_CHECK(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, warps * kWarp, bytes_for(warps)));
  const bool aligned = packs_align<T>(p.shape.dim, {p.q.data, p.k.data, p.v.data});
  const auto queue = [&](int slots) {
    const FlashSchedule schedule(p.shape, warps * kWarpQueries, kKeys<T, Dim>, slots);
    const Grid grid{
        .blocks = unsigned(schedule.count()), .threads = warps * kWarp, .shared_bytes = bytes_for(warps)};
    with_output(p, schedule.parts(), stream, allocator, [&](const FlashOutput<T>& output) {
      enqueue(kernel, grid, stream, p, schedule, output, aligned);
    });
  };
  try {
    queue(resident * device_attribute(cudaDevAttrMultiProcessorCount));
  } catch (const OutOfMemory&) {
    queue(1);  // For one slot the keys stay in one part, which needs no memory.
  }
}

}  // namespace

template <class T>
void mma_attention(const FlashProblem<T>& problem, cudaStream_t stream, const Allocator& allocator) {
  const int dim = problem.shape.dim;
  (dim <= 64 ? launch<T, 64> : dim <= 128 ? launch<T, 128> : launch<T, 256>)(problem, stream, allocator);
}

#define HPC_MMA_ATTENTION(T) \
  template void mma_attention(const FlashProblem<T>&, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_MMA_ATTENTION)

}  // namespace hpc::detail
