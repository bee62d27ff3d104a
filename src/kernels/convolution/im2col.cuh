// TMA's im2col mode. One load walks along the output's pixels, through rows and images, and takes a line of
// channels from the input at one place of the kernel. The padding comes as zeros.
#pragma once

#include "kernels/convolution/problem.cuh"
#include "kernels/gemm/wgmma_pipeline.cuh"

namespace hpc::detail {

// A map holds strides in 3 bits, and in 8 how far the origins begin and end from the image's corners.
inline bool suits_im2col(const ConvParams& p) {
  const auto suits = [](int64_t kernel, int stride, int pad, int dilation) {
    const int64_t reach = (kernel - 1) * dilation;
    return stride <= 8 && pad <= 127 && reach - pad <= 128;
  };
  return suits(p.kernel_h, p.stride_h, p.pad_h, p.dilation_h) &&
         suits(p.kernel_w, p.stride_w, p.pad_w, p.dilation_w);
}

// For NHWC images with `lines` of channels. A load takes `box_pixels`.
inline CUtensorMap im2col_map(const uint8_t* images, const ConvParams& p, int64_t lines, int box_pixels) {
  static const auto encode = driver_function<PFN_cuTensorMapEncodeIm2col_v12000>("cuTensorMapEncodeIm2col");
  const cuuint64_t sizes[] = {cuuint64_t(lines * kLineWords), cuuint64_t(p.in_width), cuuint64_t(p.in_height),
                              cuuint64_t(p.batch)};
  const cuuint64_t pixel = lines * kLineBytes,
                   strides[] = {pixel, pixel * sizes[1], pixel * sizes[1] * sizes[2]};
  const int first[] = {-p.pad_w, -p.pad_h};
  const int last[] = {p.pad_w - (p.kernel_w - 1) * p.dilation_w, p.pad_h - (p.kernel_h - 1) * p.dilation_h};
  const cuuint32_t steps[] = {1, cuuint32_t(p.stride_w), cuuint32_t(p.stride_h), 1};
  CUtensorMap map;
  check_encoding(encode(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, const_cast<uint8_t*>(images), sizes, strides,
                        first, last, kLineWords, box_pixels, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                        CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
  return map;
}

// Starts the load of a box of pixels from `origin` on, at (y, x) from their origins.
__device__ inline void im2col_load(void* box, const CUtensorMap& map, Origin origin, int word, uint16_t y,
                                   uint16_t x, Delivery to) {
#define HPC_IM2COL(multicast, mask)                                                                  \
  asm volatile(                                                                                      \
      "cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes" multicast \
      " [%0], [%1, {%2, %3, %4, %5}], [%6], {%7, %8}" mask ";" ::"r"(shared_address(box)),           \
      "l"(&map), "r"(word), "r"(origin.x), "r"(origin.y), "r"(static_cast<int>(origin.image)),       \
      "r"(shared_address(to.full.address())), "h"(x), "h"(y), "h"(Delivery::kBothBlocks)             \
      : "memory")
  if (to.to_both) {
    HPC_IM2COL(".multicast::cluster", ", %9");
  } else {
    HPC_IM2COL("", "");
  }
#undef HPC_IM2COL
}

}  // namespace hpc::detail
