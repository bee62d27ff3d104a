// Pairwise merging, within a thread and across a RowTiling's group.
//
// A Monoid has a type Value, and static functions identity() and merge(a, b).
#pragma once

#include <cstring>
#include <limits>

#include "kernels/common/launch.cuh"
#include "math/tensor/scalar.hpp"

namespace hpc::detail {

template <class T>
struct Sum {
  using Value = T;
  __device__ static T identity() { return {}; }
  __device__ static T merge(T a, T b) { return a + b; }
};

template <class T, bool Largest>
struct Extreme {
  using Value = T;
  using Limits = std::numeric_limits<T>;

  __device__ static T identity() {
    if constexpr (Limits::has_infinity) {
      return Largest ? -Limits::infinity() : Limits::infinity();
    } else {
      return Largest ? Limits::min() : Limits::max();
    }
  }
  __device__ static T merge(T a, T b) {
    return Largest ? lux::math::maximum(a, b) : lux::math::minimum(a, b);
  }
};

// Merges value(0) to value(Count - 1), for a power of two.
template <class Monoid, int Count, class Generator>
__device__ typename Monoid::Value merge_pairwise(const Generator& value) {
  typename Monoid::Value values[Count];
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    values[i] = value(i);
    // Each trailing one in i completes a subtree.
#pragma unroll
    for (int size = 1; size < Count; size *= 2) {
      if ((i + 1) % (2 * size) == 0) values[i] = Monoid::merge(values[i - size], values[i]);
    }
  }
  return values[Count - 1];
}

// Merges across each run of `lanes` lanes, a power of two.
template <class Monoid, class Value>
__device__ Value merge_lanes(Value value, unsigned lanes) {
#pragma unroll
  for (unsigned distance = 1; distance < kWarp; distance *= 2) {
    if (distance >= lanes) break;
    uint32_t words[sizeof(Value) / 4];
    memcpy(words, &value, sizeof(Value));
#pragma unroll
    for (uint32_t& word : words) word = __shfl_xor_sync(~0U, word, distance);
    Value other;
    memcpy(&other, words, sizeof(Value));
    value = Monoid::merge(value, other);
  }
  return value;
}

// Gives every lane the merge of `count` values, at most one for each lane.
template <class Monoid, class Value>
__device__ Value merge_stored(const Value* values, unsigned count) {
  const unsigned lanes = 1U << (32 - __clz(count - 1)), mine = threadIdx.x & (lanes - 1);
  return merge_lanes<Monoid>(mine < count ? values[mine] : Monoid::identity(), lanes);
}

// Gives every thread its group's result. The whole block must call it, once for each Monoid.
template <class Monoid, class Value>
__device__ Value merge_group(Value value) {
  if (blockDim.x <= kWarp) return merge_lanes<Monoid>(value, blockDim.x);
  __shared__ Value of_warp[kWarp];
  value = merge_lanes<Monoid>(value, kWarp);
  if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = value;
  __syncthreads();
  return merge_stored<Monoid>(of_warp, blockDim.x / kWarp);
}

}  // namespace hpc::detail
