// A convolution as a product: the weights, [out channels, k], times a matrix that is never made, [k, output
// pixels], whose columns hold the inputs under the kernel at each pixel of each image.
#pragma once

#include <algorithm>

#include "convolution/conv_implicit_gemm.cuh"
#include "kernels/gemm/problem.cuh"

namespace hpc::detail {

using convolution::ConvParams;

// The results, with the members of Output: m channels by n pixels, which lie as [image, channel, pixel].
template <class T>
struct Planes {
  using Element = T;
  static constexpr float alpha = 1, beta = 0;

  T* data;
  int64_t m, n;
  int64_t pixels;  // of an image
  Divisor plane;   // The columns of an image, which may end with some that stand for no pixel.

  __host__ __device__ int64_t pitch() const { return pixels; }
  int64_t stored_rows() const { return n / plane.value() * m; }
  __device__ bool stores_as_box(Corner at, int rows, int columns, Corner& stored) const {
    const auto [image, pixel] = plane.divide(at.left);
    stored = {image * m + at.top, pixel};
    return at.top + rows <= m && pixel + columns <= pitch();
  }

  __device__ T* address(int64_t row, int64_t column) const {
    const auto [image, pixel] = plane.divide(column);
    return data + (image * m + row) * pitch() + pixel;
  }
  __device__ int available(int64_t row, int64_t column, int wanted) const {
    if (row >= m || column >= n) return 0;
    return at_most(plane.value() == pixels ? n - column : pixels - plane.divide(column).remainder, wanted);
  }
  __device__ void store(int64_t row, int64_t column, float sum) const {
    if (available(row, column, 1) > 0) *address(row, column) = sum;
  }
};

// A column of that matrix: the input under the kernel's corner, which may lie in the padding.
struct Origin {
  int64_t image;
  int y, x;
};

// A row of it: a channel and a place in the kernel, as distances from an origin.
struct alignas(16) Tap {
  int64_t offset;
  uint32_t y, x;
};

template <class T>
struct Convolution {
  const T *input, *weight;
  ConvParams p;
  Planes<T> c;
  Divisor out_width, kernel_area, kernel_width;

  Convolution(const T* input, const T* weight, T* output, const ConvParams& params)
      : input(input),
        weight(weight),
        p(params),
        out_width(convolution::out_width(p)),
        kernel_area(int64_t{p.kernel_h} * p.kernel_w),
        kernel_width(p.kernel_w) {
    const int64_t plane = convolution::out_height(p) * out_width.value();
    c = {output, p.out_channels, p.batch * plane, plane, Divisor(plane)};
  }

  __host__ __device__ int64_t k() const { return p.in_channels * kernel_area.value(); }
  __host__ __device__ int64_t in_plane() const { return int64_t{p.in_height} * p.in_width; }

  // Past the last pixel, it is the last one's.
  __device__ Origin origin(int64_t column) const {
    const auto [image, pixel] = c.plane.divide(min(column, c.n - 1));
    const auto [y, x] = out_width.divide(pixel);
    return {image, static_cast<int>(y) * p.stride_h - p.pad_h, static_cast<int>(x) * p.stride_w - p.pad_w};
  }

  // Past the last row, it leads outside every image.
  __device__ Tap tap(int64_t row) const {
    const auto [channel, place] = kernel_area.divide(row);
    const auto [r, s] = kernel_width.divide(place);
    const uint32_t y = static_cast<uint32_t>(r) * p.dilation_h, x = static_cast<uint32_t>(s) * p.dilation_w;
    return {channel * in_plane() + int64_t{y} * p.in_width + x, channel < p.in_channels ? y : 1U << 31, x};
  }

  // Calls run(piece) for equal runs of images, whose copies stay within what the pool keeps if one image's
  // do.
  template <class Run>
  void for_each_piece(int64_t copied_bytes_per_image, const Run& run) const {
    const int64_t most = std::max<int64_t>(Allocator::kKeptBytes * 3 / 4 / copied_bytes_per_image, 1);
    const int64_t images = divide_up(p.batch, divide_up(p.batch, most));
    for (int64_t first = 0; first < p.batch; first += images) {
      ConvParams piece = p;
      piece.batch = static_cast<int>(std::min(images, p.batch - first));
      run(Convolution(input + first * p.in_channels * in_plane(), weight, c.data + first * c.m * c.pitch(),
                      piece));
    }
  }
};

// Reads one column.
template <class T>
class Window {
 public:
  __device__ Window(const Convolution<T>& conv, Origin at)
      : corner_(conv.input + at.image * conv.p.in_channels * conv.in_plane() +
                int64_t{at.y} * conv.p.in_width + at.x),
        y_(at.y),
        x_(at.x),
        height_(conv.p.in_height),
        width_(conv.p.in_width) {
    asm("" : "+l"(corner_));  // Or each read works it out again.
    __builtin_assume(__isGlobal(corner_));
  }

  // The padding before an image wraps around to large coordinates.
  __device__ T operator[](Tap tap) const {
    return (y_ + tap.y < height_) & (x_ + tap.x < width_) ? corner_[tap.offset] : T{};
  }

 private:
  const T* corner_;
  uint32_t y_, x_, height_, width_;
};

void check_convolution(const char* function, const void* input, const void* weight, const void* output,
                       const ConvParams& params);

// The ways to convolve, each with its estimated time on an H100.
template <class T>
void gather_convolution(const Convolution<T>& conv, cudaStream_t stream, const Allocator& allocator);
template <class T>
double gather_microseconds(const Convolution<T>& conv);

// These two are defined only if HPC_SM90A is 1. The time is infinite for what the pipeline cannot take.
template <class T>
void pipeline_convolution(const Convolution<T>& conv, cudaStream_t stream, const Allocator& allocator);
template <class T>
double pipeline_microseconds(const Convolution<T>& conv);

// The same for a 1 x 1 kernel on 16-bit floats, if TMA can read the images where they are.
template <Float16 T>
void pointwise_convolution(const Convolution<T>& conv, cudaStream_t stream, const Allocator& allocator);
template <Float16 T>
bool pointwise_takes(const Convolution<T>& conv);

// For floats that cannot be split: on the CUDA cores, and only if the flag in device memory is set.
void plain_convolution(const Convolution<float>& conv, const int* only_if, cudaStream_t stream);

}  // namespace hpc::detail
