#include <climits>

#include "kernels/convolution/problem.cuh"
#include "kernels/gemm/operands.cuh"

namespace hpc::detail {
namespace {

// Returns the output's sides.
Shape checked_sides(const Arguments& check, const ConvParams& p) {
  const std::pair<const char*, int> positive[] = {
      {"batch", p.batch},           {"in_channels", p.in_channels}, {"out_channels", p.out_channels},
      {"in_height", p.in_height},   {"in_width", p.in_width},       {"kernel_h", p.kernel_h},
      {"kernel_w", p.kernel_w},     {"stride_h", p.stride_h},       {"stride_w", p.stride_w},
      {"dilation_h", p.dilation_h}, {"dilation_w", p.dilation_w}};
  for (const auto& [name, value] : positive) check.size(name, value);
  const auto side = [&](int64_t in, const char* pad_name, int64_t pad, const char* kernel_name,
                        int64_t kernel, int stride, int dilation) {
    check.require(pad >= 0, pad_name, "is negative");
    check.require(in + 2 * pad <= INT_MAX, pad_name, "is too large");
    const int64_t room = in + 2 * pad - (kernel - 1) * dilation;
    check.require(room >= 1, kernel_name, "with its dilation is larger than the padded input");
    return divide_up(room, stride);
  };
  return {2,
          {side(p.in_height, "pad_h", p.pad_h, "kernel_h", p.kernel_h, p.stride_h, p.dilation_h),
           side(p.in_width, "pad_w", p.pad_w, "kernel_w", p.kernel_w, p.stride_w, p.dilation_w)}};
}

}  // namespace

void check_convolution(const char* function, const void* input, const void* weight, const void* output,
                       const ConvParams& p) {
  const Arguments check(function);
  check.pointer("input", input);
  check.pointer("weight", weight);
  check.pointer("output", output);
  const Shape out = checked_sides(check, p);
  check.sizes("input", Shape{4, {p.batch, p.in_channels, p.in_height, p.in_width}});
  check.sizes("weight", Shape{4, {p.out_channels, p.in_channels, p.kernel_h, p.kernel_w}});
  check.sizes("output", Shape{4, {p.batch, p.out_channels, out.dims[0], out.dims[1]}});
}

}  // namespace hpc::detail

namespace hpc::convolution {

using namespace detail;

int out_height(const ConvParams& params) {
  return static_cast<int>(checked_sides(Arguments("out_height"), params).dims[0]);
}

int out_width(const ConvParams& params) {
  return static_cast<int>(checked_sides(Arguments("out_width"), params).dims[1]);
}

template <Float T>
void conv2d_implicit_gemm(const T* input, const T* weight, T* output, const ConvParams& params,
                          cudaStream_t stream, const Allocator& allocator) {
  check_convolution("conv2d_implicit_gemm", input, weight, output, params);
  const Convolution<T> conv(input, weight, output, params);
  if constexpr (HPC_SM90A && Float16<T>) {
    if (pointwise_takes(conv) && fits_in_memory([&] { pointwise_convolution(conv, stream, allocator); }))
      return;
  }
  if constexpr (HPC_SM90A) {
    if (pipeline_microseconds(conv) < gather_microseconds(conv) &&
        fits_in_memory([&] { pipeline_convolution(conv, stream, allocator); }))
      return;
  }
  gather_convolution(conv, stream, allocator);
}

#define HPC_CONVOLUTION(T)                                                                    \
  template void conv2d_implicit_gemm(const T*, const T*, T*, const ConvParams&, cudaStream_t, \
                                     const Allocator&);
HPC_EACH_FLOAT(HPC_CONVOLUTION)

}  // namespace hpc::convolution
