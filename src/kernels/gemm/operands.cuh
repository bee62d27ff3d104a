// The operands as the tensor-core kernels read them: rows of aligned chunks, which they take a line at a
// time.
//
// A float is split into two TF32 values, high + low, and a line holds 16 highs and then their 16 lows. Three
// products of those parts stand for the floats' product: only low * low, at most 2^-22 of it, is left out.
#pragma once

#include <cuda_fp8.h>

#include "gemm/matmul.cuh"
#include "kernels/common/mma.cuh"
#include "kernels/gemm/problem.cuh"

namespace hpc::detail {

template <class T>
concept Fp8 = OneOf<T, __nv_fp8_e4m3, __nv_fp8_e5m2>;

// What the caller holds, for an operand that is multiplied as T.
template <class T>
using Source = std::conditional_t<Fp8<T>, __half, T>;

template <class T>
inline constexpr bool kSplit = std::same_as<T, float>;

// The values that a line stands for.
template <class T>
inline constexpr int kLineValues = kLineBytes / sizeof(T) / (kSplit<T> ? 2 : 1);

// Tensor cores truncate their sums, and keep only 14 bits of FP8's. So these types sum each line from zero,
// and add that to the total on the CUDA cores.
template <class T>
inline constexpr bool kSumsByLine = kSplit<T> || Fp8<T>;

// Calls multiply(slice of A, slice of B, is first) for the products that a line needs, the smallest first.
template <class T, int Slices = kLineBytes / kSliceBytes, class Multiply>
__device__ void for_each_term(const Multiply& multiply) {
  constexpr int kHighs = kSplit<T> ? Slices / 2 : Slices;
#pragma unroll
  for (int low = kHighs; low < Slices; ++low) {
    multiply(low, low - kHighs, low == kHighs);
    multiply(low - kHighs, low, false);
  }
#pragma unroll
  for (int high = 0; high < kHighs; ++high) multiply(high, high, !kSplit<T> && high == 0);
}

struct Operand {
  const uint8_t* data;
  int64_t rows, row_bytes;
};

struct Operands {
  Operand a, b;
  // For float, a flag in device memory: some value cannot be split, and the kernel must do nothing.
  const int* unsplittable;

  __host__ __device__ int lines() const { return static_cast<int>(divide_up(a.row_bytes, kLineBytes)); }
  __device__ bool usable() const { return unsplittable == nullptr || *unsplittable == 0; }
};

enum class Layout { AsGiven, Transposed };

// Converts a dense matrix to rows of whole lines, padded with zeros.
template <class T>
void pack_operand(const Source<T>* matrix, int64_t rows, int64_t columns, Layout layout, uint8_t* packed,
                  int* unsplittable, cudaStream_t stream);

// Queues the conversion of each operand that cannot be read where it is, and holds the copies.
template <class A, class B = A>
class Prepared {
 public:
  Prepared(const Problem<Source<A>>& p, Layout b_layout, cudaStream_t stream, const Allocator& allocator)
      : a_{p.a, p.c.m, p.k, Layout::AsGiven},
        b_{p.b, p.k, p.c.n, b_layout},
        memory_(a_.copy_bytes() + b_.copy_bytes() + (kSplit<A> ? sizeof(int) : 0), stream, allocator) {
    int* flag = nullptr;
    if constexpr (kSplit<A>) {
      flag = reinterpret_cast<int*>(memory_.data() + a_.copy_bytes() + b_.copy_bytes());
      CUDA_CHECK(cudaMemsetAsync(flag, 0, sizeof(int), stream));
    }
    operands_ = {a_.prepare(memory_.data(), flag, stream),
                 b_.prepare(memory_.data() + a_.copy_bytes(), flag, stream), flag};
  }

  const Operands& operands() const { return operands_; }

 private:
  template <class T>
  struct Matrix {
    const Source<T>* data;
    int64_t rows, columns;
    Layout layout;

    bool readable() const {
      return rows_aligned(data, columns) && layout == Layout::AsGiven && !kSplit<T> && !Fp8<T>;
    }
    Operand copy_at(const uint8_t* memory) const {
      const bool transposed = layout == Layout::Transposed;
      return {memory, transposed ? columns : rows,
              divide_up(transposed ? rows : columns, kLineValues<T>) * kLineBytes};
    }
    int64_t copy_bytes() const { return readable() ? 0 : copy_at(nullptr).rows * copy_at(nullptr).row_bytes; }

    Operand prepare(uint8_t* memory, int* flag, cudaStream_t stream) const {
      if (readable()) return {reinterpret_cast<const uint8_t*>(data), rows, columns * int64_t{sizeof(T)}};
      pack_operand<T>(data, rows, columns, layout, memory, flag, stream);
      return copy_at(memory);
    }
  };

  Matrix<A> a_;
  Matrix<B> b_;
  Workspace<uint8_t> memory_;
  Operands operands_;
};

}  // namespace hpc::detail
