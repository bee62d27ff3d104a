// The definition of kernels_of(). An inlined addition of 256-bit points just fits the instruction cache; for
// larger ones a source defines LUX_SMALL_CODE.
#pragma once

#include "backends/cuda/msm/fold.cuh"

namespace lux::cuda::msm {

template <class Curve>
const CurveKernels& kernels_of() {
  using P = Point<Curve>;
  using S = Sum<Curve>;
  static constexpr CurveKernels kKernels{
      // A bucket has a task, and that its affine state.
      CurveFacts::of<Curve>(Entries::kBytes + (kFewestShared<Curve> != 0 ? sizeof(S) : 0)),
      /*threads_per_sm=*/kThreadsPerSm<Curve>,
      /*fewest_shared=*/kFewestShared<Curve>,
      /*import=*/
      [](PointRange from, void* points, unsigned long long* first_bad, cudaStream_t stream) {
        import_kernel<Curve>
            <<<blocks_for(from.count), kBlock, 0, stream>>>(from, static_cast<P*>(points), first_bad);
      },
      /*precompute=*/
      [](void* table, size_t count, uint32_t rows, uint32_t row_bits, cudaStream_t stream) {
        precompute_kernel<Curve>
            <<<blocks_for(count), kBlock, 0, stream>>>(static_cast<P*>(table), count, rows, row_bits);
      },
      /*cut=*/
      [](const void* points, ScalarRows scalars, Buckets buckets, Entries entries, cudaStream_t stream) {
        cut_kernel<Curve><<<blocks_for(size_t{scalars.count} * buckets.batch), kBlock, 0, stream>>>(
            static_cast<const P*>(points), scalars, buckets, entries);
      },
      /*accumulate=*/
      [](const void* points, Entries entries, uint32_t most_entries, Tasks tasks, Buckets buckets, bool fresh,
         cudaStream_t stream) {
        if constexpr (kFewestShared<Curve> != 0) {
          if (tasks.affine != nullptr) {
            affine_kernel<Curve><<<tasks.threads / kThreadsPerSm<Curve>, kThreadsPerSm<Curve>, 0, stream>>>(
                static_cast<const P*>(points), entries, tasks);
          }
        }
        accumulate_kernel<Curve><<<blocks_for(tasks.capacity), kBlock, 0, stream>>>(
            static_cast<const P*>(points), entries, tasks, buckets, fresh);
        merge_kernel<Curve>
            <<<blocks_for(tasks.most_heads(most_entries)), kBlock, 0, stream>>>(entries, tasks, buckets);
      },
      /*fold=*/
      [](Buckets buckets, void* folded, cudaStream_t stream) {
        for (uint32_t parts = 1; parts <= buckets.bits(); ++parts) {
          const dim3 blocks(blocks_for(buckets.size() >> parts), parts);
          fold_kernel<Curve><<<blocks, kBlock, 0, stream>>>(buckets, buckets.bits() - parts);
        }
        gather_kernel<Curve>
            <<<buckets.sets(), buckets.bits() + 1, 0, stream>>>(buckets, static_cast<S*>(folded));
      },
      /*combine_on_device=*/
      [](Buckets buckets, const void* folded, uint8_t* results, cudaStream_t stream) {
        combine_kernel<Curve><<<buckets.batch, buckets.windows.count, 0, stream>>>(
            buckets.windows, static_cast<const S*>(folded), results);
      },
  };
  return kKernels;
}

}  // namespace lux::cuda::msm
