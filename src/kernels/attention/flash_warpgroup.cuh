// A warpgroup's two products for attention, with wgmma on swizzled tiles, and their operands in registers.
#pragma once

#include "kernels/attention/flash_softmax.cuh"
#include "kernels/common/wgmma_halves.cuh"

namespace hpc::detail {

// Rows of several lines, in a box for each line.
template <int Rows, int Lines>
struct alignas(1024) BoxedTile {
  uint8_t boxes[Lines][Rows * kLineBytes];
};

template <Float16 T, int Dim, int Keys, int QueryRows>
class WarpgroupProducts {
  static constexpr int kSliceValues = kSliceBytes / sizeof(T), kLineSlices = kLineBytes / kSliceBytes;

 public:
  static constexpr int kLines = divide_up(Dim * sizeof(T), kLineBytes);
  using QueryTile = BoxedTile<QueryRows, kLines>;
  using KeyTile = BoxedTile<Keys, kLines>;

  // The warpgroup's queries are the rows from `top` on.
  __device__ void set_queries(const QueryTile& tile, int top) {
    query_tile_ = wgmma_descriptor(tile.boxes[0] + top * kLineBytes);
  }

  // Makes the scores of one tile, and adds the weighted values of another to the sums. It calls started()
  // while they run.
  template <bool Score, bool Weigh, class Started>
  __device__ __forceinline__ void multiply(uint64_t key_tile, uint64_t value_tile, const Started& started) {
    wgmma_fence();
#pragma unroll
    for (int s = 0; s < Score * Dim / kSliceValues; ++s)
      wgmma_halves<T, Along::K>(scores, query_tile_ + slice_offset(s, QueryRows),
                                key_tile + slice_offset(s, Keys), s > 0);
#pragma unroll
    for (int s = 0; s < Weigh * Keys / kSliceValues; ++s)
      wgmma_halves<T, Along::N>(sums, weights + 4 * s, value_tile + s * kSliceValues * kLineChunks, true);
    wgmma_commit();
    started();
    if constexpr (Score) wgmma_finish(scores);
    if constexpr (Weigh) wgmma_finish(sums);
  }

  float scores[Keys / 2] = {}, sums[Dim / 2] = {};
  uint32_t weights[Keys / 4] = {};

 private:
  // In chunks, which descriptors count.
  __device__ static constexpr int slice_offset(int slice, int rows) {
    return slice / kLineSlices * rows * kLineChunks + slice % kLineSlices * 2;
  }

  uint64_t query_tile_ = 0;
};

}  // namespace hpc::detail
