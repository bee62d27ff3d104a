#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

enum class TransposeOpt {
  Naive,            // reads along rows, and writes along columns
  SharedMemory,     // turns tiles in shared memory
  SharedMemPadded,  // the same without bank conflicts
  Best
};

// From [rows, cols] to [cols, rows]. The arrays may not overlap.
template <Float T, TransposeOpt Opt = TransposeOpt::Best>
void transpose(const T* input, T* output, int rows, int cols, cudaStream_t stream = nullptr);

// output[k, ..., j, i] = input[i, j, ..., k]. `shape` is the input's, of at least two dimensions. The arrays
// may not overlap.
template <Word T>
void reverse_axes(const T* input, T* output, const Shape& shape, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
