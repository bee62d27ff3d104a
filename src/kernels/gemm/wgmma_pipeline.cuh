// In each block one thread starts TMA loads into a ring of stages, and two warpgroups multiply them, 64 rows
// each. Two blocks with neighbouring tiles form a cluster, and each loads half of the operand that they
// share. A cluster stays on its SMs from tile to tile, so the next tile loads while this one is written.
//
// A `Job` says what B is. It has:
// - the formats A and B, the kLayout of B's lines, and the type of the Results;
// - locate(column), for what need not be worked out again at each line;
// - load<Columns>(boxes, located column, line, delivery), which starts the loads of half a tile's B.
#pragma once

#include "kernels/common/ring.cuh"
#include "kernels/common/wgmma_halves.cuh"
#include "kernels/gemm/operands.cuh"
#include "kernels/gemm/outbox.cuh"
#include "kernels/gemm/wgmma_schedule.cuh"

namespace hpc::detail {

// Operands lie in boxes of 64 lines: 64 rows or columns by a line of k, in either layout.
inline constexpr int kBoxLines = 64, kBoxBytes = kBoxLines * kLineBytes;
// The tensor maps count 32-bit words, whatever the type.
inline constexpr int kLineWords = kLineBytes / 4;

inline CUtensorMap operand_map(const Operand& operand) {
  const int64_t words = operand.row_bytes / 4;
  return tensor_map(reinterpret_cast<const uint32_t*>(operand.data), {operand.rows, words}, words,
                    {kBoxLines, kLineWords}, CU_TENSOR_MAP_SWIZZLE_128B);
}

// Where a load goes: to this block, or to the same place in both.
struct Delivery {
  static constexpr uint16_t kBothBlocks = 0b11;

  Mbarrier& full;
  bool to_both;

  // The corner's coordinates are innermost first.
  template <int Rank>
  __device__ void load(void* box, const CUtensorMap& map, const int (&corner)[Rank]) const {
    using namespace cuda::ptx;
    if (to_both) {
      cp_async_bulk_tensor(space_cluster, space_global, box, &map, corner, full.address(),
                           uint16_t{kBothBlocks});
    } else {
      cp_async_bulk_tensor(space_cluster, space_global, box, &map, corner, full.address());
    }
  }
};

template <class Job>
struct WgmmaWork {
  Job job;
  CUtensorMap a, c_map;
  Operands operands;  // Their B is the job's business.
  typename Job::Results c;
  WgmmaSchedule schedule;
};

template <class Job, int Width>
class WgmmaPipeline {
  using A = typename Job::A;
  using Tile = WgmmaSchedule::Tile;
  struct alignas(1024) Stage {
    uint8_t a[2][kBoxBytes], b[Width / kBoxLines][kBoxBytes];
  };
  using Stages = Ring<Stage, 192 * 1024 / sizeof(Stage), WgmmaSchedule::kBlocks>;
  using Turn = typename Stages::Turn;
  using Sums = DotSum<Source<A>>[Width / 2];
  // Two boxes for each warp fill what the stages leave of shared memory.
  using Out = Outbox<Source<A>, std::min<int>(2, Width * sizeof(Source<A>) / kLineBytes)>;

 public:
  static constexpr int kConsumers = 2 * kWarpgroup, kThreads = kConsumers + kWarpgroup;

  __device__ void init() { ring_.init(kConsumers / kWarp); }

  __device__ void produce(const WgmmaWork<Job>& work) {
    constexpr int kHalf = Width / 2;
    const bool stacked = work.schedule.stacked();
    const int own = WgmmaSchedule::rank(), other = 1 - own;
    Turn turn;
    work.schedule.for_each_tile([&](Tile tile) {
      const auto own_columns = work.job.locate(tile.left + own * kHalf),
                 other_columns = work.job.locate(tile.left + other * kHalf);
      const LineRange lines = work.operands.lines_of(tile.slice);
      for (int line = lines.first; line < lines.first + lines.count; ++line) {
        ring_.produce(turn, [&](Stage& stage, Mbarrier& full) {
          const auto load_a = [&](int half, bool to_both) {
            Delivery{full, to_both}.load(stage.a[half], work.a,
                                         {line * kLineWords, tile.top + half * kBoxLines});
          };
          const auto load_b = [&](int half, const auto& columns, bool to_both) {
            work.job.template load<kHalf>(stage.b[half * kHalf / kBoxLines], columns, line, {full, to_both});
          };
          load_b(own, own_columns, stacked);
          load_a(own, !stacked);
          stacked ? load_a(other, false) : load_b(other, other_columns, false);
        });
      }
    });
    ring_.drain(turn);
  }

  __device__ void consume(const WgmmaWork<Job>& work) {
    // The compiler must see that a warp never diverges here, or descriptors leave the uniform registers.
    const int warp = __shfl_sync(~0U, threadIdx.x / kWarp, 0), warpgroup = warp / (kWarpgroup / kWarp);
    Turn turn;
    if (kTakeTurns && warpgroup == 1) hand_over(warpgroup);
    work.schedule.for_each_tile([&](Tile tile) {
      const int lines = work.operands.lines_of(tile.slice).count, top = tile.top + warp * kFragmentRows;
      __syncwarp();
      if (tile.top + warpgroup * kWgmmaRows >= work.c.m) return pass(turn, lines);
      Sums sums = {};
      if constexpr (kSumsByLine<A>) {
        sum_by_line(sums, turn, warpgroup, lines, kTakeTurns && tile.top + kWgmmaRows < work.c.m);
      } else {
        sum_in_place(sums, turn, warpgroup, lines);
      }
      if (work.operands.slices.count > 1)
        return work.operands.slices.store(tile.slice, {top, tile.left}, sums);
#pragma unroll
      for (int column = 0; column < Width; column += Out::kColumns)
        outboxes_[warp].send(work.c, work.c_map, {top, tile.left + column}, sums + column / 2);
    });
    outboxes_[warp].wait();
    if (kTakeTurns && warpgroup == 0) take_over(warpgroup);
  }

 private:
  // In narrow tiles the warpgroups fall into step, and both add a line's sums while the tensor cores idle. So
  // two named barriers make them take turns. A turn ends a little before a line's six terms do.
  static constexpr bool kTakeTurns = kSplit<A> && Width == 128;
  static constexpr int kTermsInTurn = 4;

  __device__ static void take_over(int warpgroup) {
    asm volatile("bar.sync %0, %1;" ::"r"(1 + warpgroup), "n"(kConsumers) : "memory");
  }
  __device__ static void hand_over(int warpgroup, bool wanted = true) {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p bar.arrive %0, %1; }" ::"r"(2 - warpgroup),
                 "n"(kConsumers), "r"(int{wanted})
                 : "memory");
  }

  // Starts one line's products, for the columns from `box` on.
  template <class Target>
  __device__ static void start(Target& sums, const Stage& stage, int warpgroup, int box, bool add,
                               bool in_turns = false) {
    int started = 0;
    constexpr bool kAlongK = Job::kLayout == Layout::Transposed;
    // Descriptors count chunks. Where lines run across k, a slice is 16 whole lines.
    constexpr int kAStep = kSliceBytes / kChunkBytes, kBStep = kAlongK ? kAStep : 16 * kLineChunks;
    const uint64_t a = wgmma_descriptor(stage.a[warpgroup]),
                   b = wgmma_descriptor(stage.b[box], kAlongK ? 0 : kBoxBytes);
    wgmma_fence();
    for_each_term<A>([&](int a_slice, int b_slice, bool first) {
      if constexpr (Float16<Factor<A>>) {
        wgmma_halves<Factor<A>, kAlongK ? Along::K : Along::N>(sums, a + a_slice * kAStep,
                                                               b + b_slice * kBStep, add || !first);
      } else {
        wgmma<A, typename Job::B>(sums, a + a_slice * kAStep, b + b_slice * kBStep, add || !first);
      }
      if (kTakeTurns && ++started == kTermsInTurn) hand_over(warpgroup, in_turns);
    });
    wgmma_commit();
  }

  // A warpgroup with no rows leaves the tensor cores to the other.
  __device__ void pass(Turn& turn, int lines) {
    for (int line = 0; line < lines; ++line, turn.advance()) {
      ring_.acquire(turn);
      ring_.release(turn);
    }
  }

  // Each line's products start before the last line's have ended.
  __device__ void sum_in_place(Sums& sums, Turn& turn, int warpgroup, int lines) {
    Turn last;
    for (int line = 0; line < lines; ++line, last = turn, turn.advance()) {
      start(sums, ring_.acquire(turn), warpgroup, 0, true);
      wgmma_wait<1>();
      if (line > 0) ring_.release(last);
    }
    wgmma_finish(sums);
    ring_.release(last);
  }

  // Registers hold a line's sums for only 128 columns. While one warpgroup adds them, the other multiplies.
  __device__ void sum_by_line(Sums& sums, Turn& turn, int warpgroup, int lines, bool in_turns) {
    constexpr int kParts = Width / 128;
    float part_sums[64] = {};
    for (int line = 0; line < lines; ++line, turn.advance()) {
      const Stage& stage = ring_.acquire(turn);
#pragma unroll
      for (int part = 0; part < kParts; ++part) {
        if (in_turns) take_over(warpgroup);
        start(part_sums, stage, warpgroup, part * 128 / kBoxLines, false, in_turns);
        wgmma_finish(part_sums);
        if (part == kParts - 1) ring_.release(turn);
#pragma unroll
        for (int i = 0; i < 64; ++i) sums[part * 64 + i] += part_sums[i];
      }
    }
  }

  Out outboxes_[kConsumers / kWarp];
  Stages ring_;
};

template <class Job, int Width>
__global__ __cluster_dims__(WgmmaSchedule::kBlocks)
    __launch_bounds__(WgmmaPipeline<Job, Width>::kThreads,
                      1) void wgmma_kernel(const __grid_constant__ WgmmaWork<Job> work) {
  using Pipeline = WgmmaPipeline<Job, Width>;
  extern __shared__ __align__(1024) uint8_t shared[];
  Pipeline& pipeline = *reinterpret_cast<Pipeline*>(shared);
  pipeline.init();
  await_stream();
  if (!usable(work.operands.unsplittable)) return;
  if (threadIdx.x < Pipeline::kConsumers) {
    grow_registers<232>();
    pipeline.consume(work);
  } else {
    shrink_registers<40>();
    if (threadIdx.x == Pipeline::kConsumers) pipeline.produce(work);
  }
}

// With several slices, it leaves their sums in the operands' memory, and does not touch `c`.
template <class Job>
void launch_wgmma(const Job& job, const Operands& operands, const typename Job::Results& c,
                  const WgmmaSchedule& schedule, cudaStream_t stream) {
  const CUtensorMap c_map = operands.slices.count > 1 ? CUtensorMap{} : outbox_map(c);
  const auto launch = [&]<int Width> {
    using Pipeline = WgmmaPipeline<Job, Width>;
    const auto kernel = wgmma_kernel<Job, Width>;
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Pipeline)));
    enqueue(kernel,
            {.blocks = schedule.grid(), .threads = Pipeline::kThreads, .shared_bytes = sizeof(Pipeline)},
            stream, {job, operand_map(operands.a), c_map, operands, c, schedule});
  };
  schedule.width() == 256 ? launch.template operator()<256>() : launch.template operator()<128>();
}

}  // namespace hpc::detail
