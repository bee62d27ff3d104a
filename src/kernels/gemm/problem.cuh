// What every GEMM kernel is given, and how a sum becomes a result.
#pragma once

#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

template <class T>
using DotSum = std::conditional_t<std::same_as<T, int8_t>, int32_t, Wide<T>>;

// Saturates int8. A float is left for the store to round.
template <class T>
__device__ auto to_result(float value) {
  if constexpr (std::same_as<T, int8_t>) {
    int32_t rounded;
    asm("cvt.rni.sat.s8.f32 %0, %1;" : "=r"(rounded) : "f"(value));
    return static_cast<int8_t>(rounded);
  } else {
    return value;
  }
}

struct Corner {
  int64_t top, left;
};

// An [m, n] matrix of results. Kernels with a parameter `Results` take any type with these members.
template <class T>
struct Output {
  using Element = T;

  T* data;
  int64_t m, n;
  float alpha, beta;

  // The dense matrix that holds them.
  __host__ __device__ int64_t pitch() const { return n; }
  int64_t stored_rows() const { return m; }
  // Whether those that exist of the rows and columns from `at` on are a box of that matrix, and its corner.
  __device__ bool stores_as_box(Corner at, int /*rows*/, int /*columns*/, Corner& stored) const {
    stored = at;
    return true;
  }

  __device__ T* address(int64_t row, int64_t column) const { return data + row * n + column; }
  // How many of the `wanted` elements from that place on exist. It may be negative.
  __device__ int available(int64_t row, int64_t column, int wanted) const {
    return row < m ? at_most(n - column, wanted) : 0;
  }

  // It ignores a place outside the matrix.
  __device__ void store(int64_t row, int64_t column, DotSum<T> sum) const {
    if (row >= m || column >= n) return;
    T& element = *address(row, column);
    const float scaled = alpha * static_cast<float>(sum);
    element = to_result<T>(beta == 0 ? scaled : fmaf(beta, static_cast<float>(element), scaled));
  }
};

template <class T>
struct Problem {
  const T *a, *b;
  Output<T> c;
  int64_t k;

  bool aligned() const { return rows_aligned(a, k) && rows_aligned(b, c.n) && rows_aligned(c.data, c.n); }
};

template <class T>
Problem<T> checked_problem(const char* function, const T* a, const T* b, T* c, int m, int n, int k,
                           float alpha, float beta) {
  const Arguments check(function);
  check.pointer("A", a);
  check.pointer("B", b);
  check.pointer("C", c);
  check.size("M", m);
  check.size("N", n);
  check.size("K", k);
  return {a, b, {c, m, n, alpha, beta}, k};
}

// A block for each square tile of the result, row by row.
template <int Side>
struct Tiles {
  template <class Results>
  static unsigned grid(const Results& c) {
    return grid_for(divide_up(c.m, Side) * divide_up(c.n, Side), 1);
  }

  template <class Results>
  __device__ static Corner corner(const Results& c, unsigned tile = blockIdx.x) {
    const auto across = static_cast<unsigned>(divide_up(c.n, Side));
    return {int64_t{tile / across} * Side, int64_t{tile % across} * Side};
  }
};

}  // namespace hpc::detail

#define HPC_EACH_GEMM_ELEMENT(apply) HPC_EACH_FLOAT(apply) apply(int8_t)
