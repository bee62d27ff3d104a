// The operands as the tensor-core kernels read them: rows of aligned chunks, which they take a line at a
// time.
#pragma once

#include "gemm/matmul.cuh"
#include "kernels/gemm/formats.cuh"
#include "kernels/gemm/slices.cuh"

namespace hpc::detail {

struct Operand {
  const uint8_t* data;
  int64_t rows, row_bytes;
};

struct Operands {
  Operand a, b;
  // For float, a flag in device memory: some value cannot be split, and the kernel must do nothing.
  const int* unsplittable;
  Slices slices;  // Only the pipelines take more than one.

  __host__ __device__ int lines() const { return static_cast<int>(divide_up(a.row_bytes, kLineBytes)); }
  __device__ LineRange lines_of(int slice) const { return slices.range(slice, lines()); }
};

enum class Layout { AsGiven, Transposed };

// Converts a dense matrix to rows of whole lines, padded with zeros.
template <class T>
void pack_operand(const Source<T>* matrix, int64_t rows, int64_t columns, Layout layout, uint8_t* packed,
                  int* unsplittable, cudaStream_t stream);

// A dense matrix of the caller's, which is to be multiplied as T.
template <class T>
struct GivenMatrix {
  const Source<T>* data;
  int64_t rows, columns;
  Layout layout;

  int64_t copy_bytes() const { return readable() ? 0 : copy_at(nullptr).rows * copy_at(nullptr).row_bytes; }

  // Queues its conversion into `memory`, unless it can be read where it is.
  Operand prepare(uint8_t* memory, int* unsplittable, cudaStream_t stream) const {
    if (readable()) return {reinterpret_cast<const uint8_t*>(data), rows, columns * int64_t{sizeof(*data)}};
    pack_operand<T>(data, rows, columns, layout, memory, unsplittable, stream);
    return copy_at(memory);
  }

 private:
  bool readable() const {
    return rows_aligned(data, columns) && layout == Layout::AsGiven && !kSplit<T> && !Fp8<T>;
  }
  Operand copy_at(const uint8_t* memory) const {
    const bool transposed = layout == Layout::Transposed;
    return {memory, transposed ? columns : rows,
            divide_up(transposed ? rows : columns, kLineValues<T>) * kLineBytes};
  }
};

// Unlike a launch that runs out of memory, it leaves nothing half done.
struct NoProductMemory : OutOfMemory {
  explicit NoProductMemory(const OutOfMemory& cause) : OutOfMemory(cause) {}
};

// The working memory of a product in format T, in one allocation: copies of whole lines for A and B, the
// slices' sums, and the cleared flag of split floats.
template <class T>
class ProductMemory {
 public:
  ProductMemory(int64_t a_bytes, int64_t b_bytes, Slices given, cudaStream_t stream,
                const Allocator& allocator) try
      : memory_(a_bytes + b_bytes + given.bytes() + (kSplit<T> ? sizeof(int) : 0), stream, allocator),
        a(memory_.data()),
        b(a + a_bytes),
        slices{given.count, given.m, given.n, b + b_bytes},
        unsplittable(kSplit<T> ? reinterpret_cast<int*>(slices.memory + slices.bytes()) : nullptr) {
    if (kSplit<T>) CUDA_CHECK(cudaMemsetAsync(unsplittable, 0, sizeof(int), stream));
  } catch (const OutOfMemory& error) {
    throw NoProductMemory(error);
  }

 private:
  Workspace<uint8_t> memory_;

 public:
  uint8_t *const a, *const b;
  const Slices slices;
  int* const unsplittable;
};

// Calls `queue`. False if that could not get its ProductMemory.
template <class Queue>
bool fits_in_memory(const Queue& queue) {
  try {
    queue();
  } catch (const NoProductMemory&) {
    return false;
  }
  return true;
}

// Queues the conversion of each operand that cannot be read where it is, and holds the copies.
template <class A, class B = A>
class Prepared {
 public:
  Prepared(const Problem<Source<A>>& p, Layout b_layout, cudaStream_t stream, const Allocator& allocator,
           int slices = 1)
      : a_{p.a, p.c.m, p.k, Layout::AsGiven},
        b_{p.b, p.k, p.c.n, b_layout},
        memory_(a_.copy_bytes(), b_.copy_bytes(), {slices, p.c.m, p.c.n}, stream, allocator),
        operands_{a_.prepare(memory_.a, memory_.unsplittable, stream),
                  b_.prepare(memory_.b, memory_.unsplittable, stream), memory_.unsplittable, memory_.slices} {
  }

  const Operands& operands() const { return operands_; }

 private:
  GivenMatrix<A> a_;
  GivenMatrix<B> b_;
  ProductMemory<A> memory_;
  Operands operands_;
};

}  // namespace hpc::detail
