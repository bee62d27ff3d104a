// The running softmax of a warp's 16 rows, on scores in the layout of mma()'s sums. Each lane has a quarter
// of two rows, and score i belongs to row i / 2 % 2.
#pragma once

#include <array>
#include <bit>
#include <cmath>

#include "kernels/attention/flash_problem.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

inline constexpr int kWarpQueries = 16;

template <Float16 T>
__device__ uint32_t rounded_pair(float low, float high) {
  return std::bit_cast<uint32_t>(Pack<T, 2>::of([&](int i) { return i == 0 ? low : high; }));
}

// A value for each of a lane's rows.
template <class T>
using Rows = std::array<T, 2>;

// A key's weight is 2^(scaled score - peak), where the peak is the greatest scaled score that take() has met.
class RunningSoftmax {
 public:
  struct Total {
    float peak, sum;
  };

  // Turns the scores of the keys from `key` on into weights. The warp's rows start at `top`. A hidden score
  // is replaced, so it may be anything. Returns the factors for what has been summed with earlier weights.
  template <int Scores>
  __device__ Rows<float> take(float (&scores)[Scores], const FlashShape& shape, int top, int key, int length,
                              bool some_hidden) {
#pragma unroll
    for (float& score : scores) score = __fmul_rn(score, shape.scale);
    if (some_hidden) {
      const int row = top + threadIdx.x % kWarp / 4;
      hide<0>(scores, max(0, shape.visible(row, length)) - key);
      hide<1>(scores, max(0, shape.visible(row + 8, length)) - key);
    }
    Rows<float> factors;
    float peaks[] = {rows_[0].peak, rows_[1].peak, -INFINITY, -INFINITY};
#pragma unroll
    for (int i = 0; i < Scores; ++i) peaks[i / 2 % 4] = fmaxf(peaks[i / 2 % 4], scores[i]);
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      float peak = fmaxf(peaks[r], peaks[r + 2]);
      peak = fmaxf(peak, __shfl_xor_sync(~0U, peak, 1));
      peak = fmaxf(peak, __shfl_xor_sync(~0U, peak, 2));
      peaks[r] = peak == -INFINITY ? 0 : peak;
      factors[r] = power_of_two(rows_[r].peak - peaks[r]);
      rows_[r].peak = peak;
    }
    float added[2] = {};
#pragma unroll
    for (int i = 0; i < Scores; ++i) {
      scores[i] = power_of_two(scores[i] - peaks[i / 2 % 2]);
      added[i / 2 % 2] += scores[i];
    }
#pragma unroll
    for (int r = 0; r < 2; ++r) rows_[r].sum = fmaf(rows_[r].sum, factors[r], added[r]);
    return factors;
  }

  template <int Sums>
  __device__ static void rescale(float (&sums)[Sums], Rows<float> factors) {
#pragma unroll
    for (int i = 0; i < Sums; ++i) sums[i] *= factors[i / 2 % 2];
  }

  // Whether try_take() may follow. Its exponents are rounded otherwise, which shows at great peaks.
  __device__ bool settled() const {
    return __all_sync(~0U, fabsf(rows_[0].peak) < 0x1p10F && fabsf(rows_[1].peak) < 0x1p10F);
  }

  // Any peak gives the same result as long as no weight overflows. So this keeps the old ones, which saves
  // the search and the rescaling, and checks afterwards. If it returns false, take() must have the scores.
  // The weights go to keep(i, weight i, weight i + 1).
  template <int Scores, class Keep>
  __device__ bool try_take(const float (&scores)[Scores], float scale, const Keep& keep) {
    constexpr float kMostAdded = 0x1p15F;
    float added[2];
#pragma unroll
    for (int i = 0; i < Scores; i += 2) {
      const int r = i / 2 % 2;
      const float low = power_of_two(fmaf(scores[i], scale, -rows_[r].peak)),
                  high = power_of_two(fmaf(scores[i + 1], scale, -rows_[r].peak));
      added[r] = i < 4 ? low + high : added[r] + low + high;
      keep(i, low, high);
    }
    if (!__all_sync(~0U, added[0] + added[1] <= kMostAdded)) return false;
    rows_[0].sum += added[0];
    rows_[1].sum += added[1];
    return true;
  }

  // Divides the weighted sums by the sums of the weights, and returns those. A row without weight becomes
  // zero.
  template <int Sums>
  __device__ Rows<Total> normalize(float (&sums)[Sums]) const {
    Rows<Total> totals;
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      const float pair = rows_[r].sum + __shfl_xor_sync(~0U, rows_[r].sum, 1);
      totals[r] = {rows_[r].peak, pair + __shfl_xor_sync(~0U, pair, 2)};
    }
    rescale(sums, {__fdividef(1, totals[0].sum), __fdividef(1, totals[1].sum)});
    if (__any_sync(~0U, totals[0].sum == 0 || totals[1].sum == 0)) {
#pragma unroll
      for (int i = 0; i < Sums; ++i) sums[i] = totals[i / 2 % 2].sum == 0 ? 0 : sums[i];
    }
    return totals;
  }

 private:
  // Leaves the first `seen` of the tile's keys. The lane has two of every eight, and a bit for each.
  template <int Row, int Scores>
  __device__ static void hide(float (&scores)[Scores], int seen) {
    static_assert(Scores <= 64);
    const unsigned beyond = max(0, seen - static_cast<int>(threadIdx.x % 4 * 2));
    const uint32_t hidden = __funnelshift_lc(0, ~0U, beyond / 8 * 2 + min(beyond % 8, 2U));
#pragma unroll
    for (int i = 0; i < Scores / 2; ++i) {
      if ((hidden & 1U << i) != 0) scores[i / 2 * 4 + 2 * Row + i % 2] = -INFINITY;
    }
  }

  Total rows_[2] = {{-INFINITY, 0}, {-INFINITY, 0}};
};

}  // namespace hpc::detail
