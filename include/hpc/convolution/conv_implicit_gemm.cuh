// Cross-correlation of NCHW images with OIHW weights, with no bias. The padding is zeros.
#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::convolution {

// Padding may be 0, and all else is at least 1. A padded side must be below 2^31, and hold the dilated
// kernel.
struct ConvParams {
  int batch;
  int in_channels;
  int out_channels;
  int in_height;
  int in_width;
  int kernel_h;
  int kernel_w;
  int stride_h;
  int stride_w;
  int pad_h;
  int pad_w;
  int dilation_h;
  int dilation_w;
};

// The output is [batch, out_channels, out_height, out_width]. Both throw as the convolutions do.
int out_height(const ConvParams& params);
int out_width(const ConvParams& params);

// On tensor cores. float keeps float32 accuracy, and 16-bit floats are summed in float. `output` may not
// overlap an operand. Working memory comes from `allocator`: a copy of the weights, and on Hopper of some
// images.
template <Float T>
void conv2d_implicit_gemm(const T* input, const T* weight, T* output, const ConvParams& params,
                          cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::convolution
