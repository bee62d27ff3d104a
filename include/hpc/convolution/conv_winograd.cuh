#pragma once

#include "convolution/conv_implicit_gemm.cuh"

namespace hpc::convolution {

struct WinogradConfig {
  int tile_size = 4;         // of the input: 4 is F(2x2, 3x3), and 6 is F(4x4, 3x3)
  bool use_winograd = true;  // false asks for the implicit GEMM, and refuses a change to tile_size
};

// As conv2d_implicit_gemm(), which it calls unless the kernel is 3 x 3 with strides and dilations of 1. It
// takes fewer products, but an output's error scales with the largest values of its whole input tile.
void conv2d_winograd(const float* input, const float* weight, float* output, const ConvParams& params,
                     const WinogradConfig& config = {}, cudaStream_t stream = nullptr,
                     const Allocator& allocator = {});

}  // namespace hpc::convolution
