// Where the attention kernels put their rows: in the result, or in parts that a second kernel merges.
#pragma once

#include "kernels/attention/flash_softmax.cuh"

namespace hpc::detail {

// Which rows a warp has, and for which part of the keys.
struct FlashPlace {
  int set, top, part;
};

template <class T>
struct FlashOutput {
  T* data;
  int rows, dim, parts;  // `rows` is of a set
  // With several parts: each one's own result, and its total. They are [all rows, parts, pitch] and [all
  // rows, parts].
  float* partial;
  RunningSoftmax::Total* totals;

  __host__ __device__ int pitch() const { return (dim + 3) / 4 * 4; }

  template <int Sums>
  __device__ void store(FlashPlace at, const float (&sums)[Sums],
                        Rows<RunningSoftmax::Total> row_totals) const {
    const int left = threadIdx.x % 4 * 2;
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      const int row = at.top + threadIdx.x % kWarp / 4 + 8 * r;
      if (row >= rows) continue;
      const int64_t index = int64_t{at.set * rows + row} * parts + at.part;
      if (parts > 1) {
        if (left == 0) totals[index] = row_totals[r];
        store_row<Sums>(partial + index * pitch() + left, pitch() - left, sums + 2 * r);
      } else {
        store_row<Sums>(data + index * dim + left, dim - left, sums + 2 * r);
      }
    }
  }

 private:
  // A lane's two of every eight, among `count` elements.
  template <int Sums, class Element>
  __device__ static void store_row(Element* first, int count, const float* sums) {
    if (count % 2 == 0 && reinterpret_cast<uintptr_t>(first) % (2 * sizeof(Element)) == 0) {
#pragma unroll
      for (int i = 0; i < Sums; i += 4) {
        if (2 * i < count)
          Pack<Element, 2>::of([&](int j) { return sums[i + j]; }).store_aligned(first + 2 * i);
      }
    } else {
#pragma unroll
      for (int i = 0; i < Sums / 2; ++i) {
        if (i / 2 * 8 + i % 2 < count)
          first[i / 2 * 8 + i % 2] = static_cast<Element>(sums[i / 2 * 4 + i % 2]);
      }
    }
  }
};

template <class T>
void merge_parts(const FlashOutput<T>& output, int rows, cudaStream_t stream);

// Calls launch(output), and merges the parts if there are several.
template <class T, class Input, class Launch>
void with_output(const FlashProblem<T, Input>& p, int parts, cudaStream_t stream, const Allocator& allocator,
                 const Launch& launch) {
  FlashOutput<T> output{p.out, p.shape.rows, p.shape.dim, parts};
  const int rows = p.shape.sets * p.shape.rows;
  const int64_t count = parts > 1 ? int64_t{rows} * parts : 0;
  const Workspace<float> memory(count * (output.pitch() + 2), stream, allocator);
  output.partial = memory.data();
  output.totals = reinterpret_cast<RunningSoftmax::Total*>(memory.data() + count * output.pitch());
  launch(output);
  if (parts > 1) merge_parts(output, rows, stream);
}

}  // namespace hpc::detail
