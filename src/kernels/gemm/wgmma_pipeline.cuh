// Step 7 on Hopper. In each block one thread starts TMA loads into a ring of stages, and two warpgroups
// multiply them, 64 rows each. Two blocks, one above the other, form a cluster and load half of their B each.
// A cluster stays on its SMs from tile to tile, so the next tile loads while this one is written.
#pragma once

#include "kernels/common/ring.cuh"
#include "kernels/common/wgmma.cuh"
#include "kernels/gemm/outbox.cuh"
#include "kernels/gemm/steps.cuh"
#include "kernels/gemm/wgmma_schedule.cuh"

namespace hpc::detail {

// B arrives in boxes of 64 lines: 64 columns by a line of k, in either layout.
inline constexpr int kBoxLines = 64, kBoxBytes = kBoxLines * kLineBytes;
// The tensor maps count 32-bit words, whatever the type.
inline constexpr int kLineWords = kLineBytes / 4;

template <class A, class B, int Width>
class WgmmaPipeline {
  struct alignas(1024) Stage {
    uint8_t a[WgmmaSchedule::kRows / kWgmmaRows][kWgmmaRows * kLineBytes];
    uint8_t b[Width / kBoxLines][kBoxBytes];
  };
  using Stages = Ring<Stage, 192 * 1024 / sizeof(Stage), WgmmaSchedule::kBlocks>;
  using Turn = typename Stages::Turn;
  using Sums = DotSum<Source<A>>[Width / 2];

 public:
  static constexpr int kConsumers = 2 * kWarpgroup, kThreads = kConsumers + kWarpgroup;
  // Two boxes for each warp fill what the stages leave of shared memory.
  using Out = Outbox<Source<A>, std::min<int>(2, Width * sizeof(Source<A>) / kLineBytes)>;

  __device__ void init() { ring_.init(kConsumers / kWarp); }

  __device__ void produce(const CUtensorMap& a, const CUtensorMap& b, const WgmmaSchedule& schedule) {
    Turn turn;
    schedule.for_each_tile([&](int top, int left) {
      for (int line = 0; line < schedule.lines(); ++line) {
        ring_.produce(turn, [&](Stage& stage, Mbarrier& full) {
          tma_load(stage.a, a, top, line * kLineWords, full);
          for (int box = schedule.rank(); box < Width / kBoxLines; box += WgmmaSchedule::kBlocks) {
            const int column = left + box * kBoxLines;
            if constexpr (kWgmmaLayout<B> == Layout::Transposed) {
              Stages::multicast(stage.b[box], b, column, line * kLineWords, full);
            } else {
              Stages::multicast(stage.b[box], b, line * kBoxLines, column / 2, full);
            }
          }
        });
      }
    });
    ring_.drain(turn);
  }

  __device__ void consume(const Output<Source<A>>& c, const CUtensorMap& c_map,
                          const WgmmaSchedule& schedule) {
    const int warp = threadIdx.x / kWarp;
    const int warpgroup = __shfl_sync(~0U, threadIdx.x / kWarpgroup, 0);  // in a uniform register
    Turn turn;
    schedule.for_each_tile([&](int top, int left) {
      Sums sums = {};
      if constexpr (kSumsByLine<A>) {
        sum_by_line(sums, turn, warpgroup, schedule.lines());
      } else {
        sum_in_place(sums, turn, warpgroup, schedule.lines());
      }
#pragma unroll
      for (int column = 0; column < Width; column += Out::kColumns)
        outboxes_[warp].send(c, c_map, {top + warp * kFragmentRows, left + column}, sums + column / 2);
    });
    outboxes_[warp].wait();
  }

 private:
  // Starts one line's products, for the columns from `box` on.
  template <class Target>
  __device__ static void start(Target& sums, const Stage& stage, int warpgroup, int box, bool add) {
    constexpr bool kAlongK = kWgmmaLayout<B> == Layout::Transposed;
    // Descriptors count chunks. Where lines run across k, a slice is 16 whole lines.
    constexpr int kAStep = kSliceBytes / kChunkBytes, kBStep = kAlongK ? kAStep : 16 * kLineChunks;
    const uint64_t a = wgmma_descriptor(stage.a[warpgroup]),
                   b = wgmma_descriptor(stage.b[box], kAlongK ? 0 : kBoxBytes);
    wgmma_fence();
    for_each_term<A>([&](int a_slice, int b_slice, bool first) {
      wgmma<A, B>(sums, a + a_slice * kAStep, b + b_slice * kBStep, add || !first);
    });
    wgmma_commit();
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
  __device__ void sum_by_line(Sums& sums, Turn& turn, int warpgroup, int lines) {
    constexpr int kParts = Width / 128;
    float part_sums[64] = {};
    for (int line = 0; line < lines; ++line, turn.advance()) {
      const Stage& stage = ring_.acquire(turn);
#pragma unroll
      for (int part = 0; part < kParts; ++part) {
        start(part_sums, stage, warpgroup, part * 128 / kBoxLines, false);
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

template <class A, class B, int Width>
__global__ __cluster_dims__(WgmmaSchedule::kBlocks)
    __launch_bounds__(WgmmaPipeline<A, B, Width>::kThreads,
                      1) void wgmma_kernel(const __grid_constant__ CUtensorMap a,
                                           const __grid_constant__ CUtensorMap b,
                                           const __grid_constant__ CUtensorMap c_map, Operands operands,
                                           Output<Source<A>> c, WgmmaSchedule schedule) {
  using Pipeline = WgmmaPipeline<A, B, Width>;
  extern __shared__ __align__(1024) uint8_t shared[];
  if (!operands.usable()) return;
  Pipeline& pipeline = *reinterpret_cast<Pipeline*>(shared);
  pipeline.init();
  if (threadIdx.x < Pipeline::kConsumers) {
    grow_registers<232>();
    pipeline.consume(c, c_map, schedule);
  } else {
    shrink_registers<40>();
    if (threadIdx.x == Pipeline::kConsumers) pipeline.produce(a, b, schedule);
  }
}

inline CUtensorMap operand_map(const Operand& operand, int box_lines) {
  const int64_t words = operand.row_bytes / 4;
  return tensor_map(reinterpret_cast<const uint32_t*>(operand.data), {operand.rows, words}, words,
                    {box_lines, kLineWords}, CU_TENSOR_MAP_SWIZZLE_128B);
}

template <class A, class B, int Width>
void launch_wgmma(const Operands& operands, const Output<Source<A>>& c, const WgmmaSchedule& schedule,
                  cudaStream_t stream) {
  using Pipeline = WgmmaPipeline<A, B, Width>;
  const auto kernel = wgmma_kernel<A, B, Width>;
  CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Pipeline)));
  kernel<<<schedule.grid(), Pipeline::kThreads, sizeof(Pipeline), stream>>>(
      operand_map(operands.a, WgmmaSchedule::kRows), operand_map(operands.b, kBoxLines),
      Pipeline::Out::map_of(c), operands, c, schedule);
  CUDA_CHECK_LAST();
}

template <class A, class B>
void wgmma_gemm(const Operands& operands, const Output<Source<A>>& c, cudaStream_t stream) {
  const WgmmaSchedule schedule(c.m, c.n, operands.lines());
  const auto launch = schedule.width() == 256 ? launch_wgmma<A, B, 256> : launch_wgmma<A, B, 128>;
  launch(operands, c, schedule, stream);
}

}  // namespace hpc::detail

#define HPC_WGMMA_GEMM(A, B) \
  template void wgmma_gemm<A, B>(const Operands&, const Output<Source<A>>&, cudaStream_t);
