// Rows that stay in registers, as floats, between the steps of a softmax or a norm.
#pragma once

#include "kernels/reduction/tiling.cuh"

namespace hpc::detail {

inline constexpr int kWidestGroup = 1024;

template <class T, int Values>
using ResidentRows = RowTiling<T, Values, kWidestGroup>;

// Calls body(tiling). Short rows take few values a thread, so that a warp's accesses stay together. Only
// rows of more than 32,768 elements have segments, and so must be read twice.
template <class T, class Body>
void with_resident_rows(Axis axis, const Body& body) {
  constexpr int kFew = 8, kMany = 32;
  if (axis.length <= kFew * kWarp) return body(ResidentRows<T, kFew>(axis));
  body(ResidentRows<T, kMany>(axis));
}

// The values that the thread does not have become 0.
template <class Part, class T, int Values>
__device__ void load_values(const Part& part, const T* input, float (&values)[Values]) {
  Pack<T> packs[Values / kPack<T>];
  part.load(input, packs);
#pragma unroll
  for (int v = 0; v < Values; ++v) values[v] = widen(packs[v / kPack<T>][v % kPack<T>]);
}

}  // namespace hpc::detail
