// A warpgroup's two products for attention, with wgmma on swizzled tiles, and their operands in registers.
#pragma once

#include "kernels/attention/flash_kernels.cuh"
#include "kernels/attention/flash_softmax.cuh"
#include "kernels/common/wgmma_halves.cuh"

namespace hpc::detail {

// Rows of several lines, in a box for each line.
template <int Rows, int Lines>
struct alignas(1024) BoxedTile {
  uint8_t boxes[Lines][Rows * kLineBytes];
};

// Tensor cores truncate their sums. So for float, each line of the keys and each tile of the values is summed
// from zero, the smallest terms first.
template <class T, int Dim, int Keys, int QueryRows>
class WarpgroupProducts {
  using F = FlashFactor<T>;
  static constexpr int kParts = kFlashParts<T>, kPartLines = divide_up(Dim, kLineValues<F>);
  static constexpr int kSliceValues = kSliceBytes / sizeof(F), kLineSlices = kLineBytes / kSliceBytes;
  static_assert(kParts == 1 || kPartLines <= 2);

 public:
  static constexpr int kLines = kParts * kPartLines;
  using QueryTile = BoxedTile<QueryRows, kLines>;
  using KeyTile = BoxedTile<Keys, kLines>;

  // The warpgroup's queries are the rows from `top` on.
  __device__ void set_queries(const QueryTile& tile, int top) {
    query_tile_ = wgmma_descriptor(tile.boxes[0] + top * kLineBytes);
  }

  // Those of the scores i and i + 1, for an even i.
  __device__ void set_weights(int i, float low, float high) {
#pragma unroll
    for (auto& part : weights_) {
      const auto pair = Pack<F, 2>::of([&](int j) { return j == 0 ? low : high; });
      part[i / 2] = std::bit_cast<uint32_t>(pair);
      low -= widen(pair[0]), high -= widen(pair[1]);
    }
  }

  // Makes the scores of one tile, and adds the weighted values of another to the sums. It calls started()
  // while they run.
  template <bool Score, bool Weigh, class Started>
  __device__ __forceinline__ void multiply(uint64_t key_tile, uint64_t value_tile, const Started& started) {
    constexpr bool kSecondLine = kParts > 1 && kPartLines > 1;
    wgmma_fence();
    if constexpr (Score) start_scores(scores, key_tile, 0, kSecondLine ? kLineSlices : Dim / kSliceValues);
    if constexpr (Score && kSecondLine) start_scores(more_scores_, key_tile, kLineSlices, Dim / kSliceValues);
    if constexpr (Weigh) start_sums(kParts > 1 ? more_sums_ : sums, value_tile);
    wgmma_commit();
    started();
    if constexpr (Score) finish<kSecondLine>(scores, more_scores_);
    if constexpr (Weigh) finish<(kParts > 1)>(sums, more_sums_);
  }

  float scores[Keys / 2] = {}, sums[Dim / 2] = {};

 private:
  // Calls multiply(part of A, part of B, is first).
  template <class Multiply>
  __device__ static void for_each_pair_of_parts(const Multiply& multiply) {
    if constexpr (kParts > 1) {
      for_each_term<Thirds>(multiply);
    } else {
      multiply(0, 0, true);
    }
  }

  // In chunks, which descriptors count.
  __device__ static constexpr int offset(int part, int slice, int rows) {
    return (part * kPartLines + slice / kLineSlices) * rows * kLineChunks + slice % kLineSlices * 2;
  }

  __device__ __forceinline__ void start_scores(float (&target)[Keys / 2], uint64_t keys, int begin, int end) {
    for_each_pair_of_parts([&](int a, int b, bool first) {
#pragma unroll
      for (int s = begin; s < end; ++s)
        wgmma_halves<F, Along::K>(target, query_tile_ + offset(a, s, QueryRows), keys + offset(b, s, Keys),
                                  !first || s > begin);
    });
  }

  __device__ __forceinline__ void start_sums(float (&target)[Dim / 2], uint64_t values) {
    for_each_pair_of_parts([&](int a, int b, bool first) {
#pragma unroll
      for (int s = 0; s < Keys / kSliceValues; ++s) {
        wgmma_halves<F, Along::N>(target, weights_[a] + 4 * s,
                                  values + offset(b, 0, Keys) + s * kSliceValues * kLineChunks,
                                  kParts == 1 || !first || s > 0);
      }
    });
  }

  template <bool HasMore, int Count>
  __device__ static void finish(float (&total)[Count], float (&more)[Count]) {
    wgmma_finish(total);
    if constexpr (HasMore) {
      wgmma_finish(more);
#pragma unroll
      for (int i = 0; i < Count; ++i) total[i] += more[i];
    }
  }

  uint64_t query_tile_ = 0;
  float more_scores_[Keys / 2] = {}, more_sums_[Dim / 2] = {};
  uint32_t weights_[kParts][Keys / 4] = {};
};

}  // namespace hpc::detail
