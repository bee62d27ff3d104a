// The totals of a softmax, and how to find them in one pass (Milakov and Gimelshein, 2018).
#pragma once

#include <limits>

#include "common/types.cuh"

namespace hpc::detail {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// The largest element, and the sum of e^(x - largest).
struct alignas(8) Totals {
  float largest, sum;
};

struct Online {
  using Value = Totals;

  __device__ static Totals identity() { return {-kInfinity, 0}; }
  __device__ static Totals merge(Totals a, Totals b) {
    const bool first = a.largest > b.largest;
    const Totals high = first ? a : b, low = first ? b : a;
    // Equal infinities must not make a NaN. __expf loses accuracy only where its result hardly counts.
    const float weight = low.largest == high.largest ? 1 : __expf(low.largest - high.largest);
    return {high.largest, fmaf(low.sum, weight, high.sum)};
  }

  // A row with +inf in it becomes NaN throughout, as it does when its maximum is subtracted first.
  __device__ static Totals finish(Totals row) {
    return {row.largest, row.largest == kInfinity ? nanf("") : row.sum};
  }
};

// NaN is left to spread through the sum.
struct Largest {
  using Value = float;
  __device__ static float identity() { return -kInfinity; }
  __device__ static float merge(float a, float b) { return fmaxf(a, b); }
};

}  // namespace hpc::detail
