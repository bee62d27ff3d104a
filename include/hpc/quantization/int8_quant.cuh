// Symmetric quantisation, with one scale for each row.
#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::quantization {

// scale = max |x| / 127, or 1 where that is 0. An output is the float quotient x / scale, rounded half away
// from zero, in [-127, 127]. A row with a NaN or an infinity gets that as its scale, and zeros.
template <Float T>
void quantize_int8(const T* input, int8_t* output, float* scale, int64_t rows, int64_t cols,
                   cudaStream_t stream = nullptr, const Allocator& allocator = {});

// Each input times the scale of its row, in float.
template <Float T>
void dequantize_int8(const int8_t* input, const float* scale, T* output, int64_t rows, int64_t cols,
                     cudaStream_t stream = nullptr);

// The float forms are also plain functions, so that their arguments may convert.
inline void quantize_int8(const float* input, int8_t* output, float* scale, int64_t rows, int64_t cols,
                          cudaStream_t stream = nullptr) {
  quantize_int8<float>(input, output, scale, rows, cols, stream);
}
inline void dequantize_int8(const int8_t* input, const float* scale, float* output, int64_t rows,
                            int64_t cols, cudaStream_t stream = nullptr) {
  dequantize_int8<float>(input, scale, output, rows, cols, stream);
}

}  // namespace hpc::quantization
