// Turns [outer, channel, pixel] into [outer, pixel, channel], in whole lines of a format: images into NHWC,
// and weights into OHWI.
#pragma once

#include "kernels/common/enqueue.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/gemm/formats.cuh"

namespace hpc::detail {

// A block turns a tile of pixels, which may come from several images, by a line's bytes of channels.
template <class T>
class ChannelsLast {
  using S = Source<T>;
  static constexpr int kPixels = 128, kChannels = kLineBytes / sizeof(S);

 public:
  ChannelsLast(const S* data, Axis axes)
      : data_(data),
        pixels_(axes.outer * axes.inner),
        channels_(static_cast<int>(axes.length)),
        lines_(static_cast<int>(divide_up(channels_, kLineValues<T>))),
        plane_(axes.inner),
        groups_(divide_up(channels_, kChannels)) {}

  int64_t bytes() const { return pixels_ * lines_ * kLineBytes; }
  __host__ __device__ int64_t blocks() const { return divide_up(pixels_, kPixels) * groups_.value(); }

  __device__ void run(int64_t block, uint8_t* packed, int* unsplittable) const {
    __shared__ __align__(kLineBytes) uint8_t tile[kPixels * kLineBytes];
    const auto [strip, group] = groups_.divide(block);
    read(tile, strip * kPixels, static_cast<int>(group) * kChannels);
    __syncthreads();
    const int part = threadIdx.x % kLineChunks;
    const int64_t chunk = group * kLineChunks + part;
    if (chunk * kPack<S> >= int64_t{lines_} * kLineValues<T>) return;
#pragma unroll
    for (int i = 0; i < kPixels * kLineChunks / kBlock; ++i) {
      const int row = (i * kBlock + threadIdx.x) / kLineChunks;
      const int64_t pixel = strip * kPixels + row;
      const auto values = Pack<S>::load_aligned(reinterpret_cast<const S*>(tile + swizzled(row, part)));
      if (pixel < pixels_)
        write_chunk<T>(RowAt{packed + pixel * lines_ * kLineBytes}, chunk, unsplittable,
                       [&](int v) { return values[v]; });
    }
  }

 private:
  // Two threads share a pixel. A warp reads neighbours, so any plane and any alignment are as fast.
  __device__ void read(uint8_t* tile, int64_t first_pixel, int first_channel) const {
    constexpr int kChunks = kLineChunks / 2, kValues = kChannels / 2;
    const int row = threadIdx.x % kPixels, half = threadIdx.x / kPixels;
    const auto [outer, pixel] = plane_.divide(min(first_pixel + row, pixels_ - 1));
    const int available = channels_ - first_channel - half * kValues;
    const S* next = data_ + (outer * channels_ + first_channel + half * kValues) * plane_.value() + pixel;
    S values[kValues];
#pragma unroll
    for (int i = 0; i < kValues; ++i, next += plane_.value()) values[i] = i < available ? __ldcs(next) : S{};
#pragma unroll
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      Pack<S>::of([&](int i) {
        return values[chunk * kPack<S> + i];
      }).store_aligned(reinterpret_cast<S*>(tile + swizzled(row, half * kChunks + chunk)));
    }
  }

  const S* data_;
  int64_t pixels_;
  int channels_, lines_;
  Divisor plane_, groups_;
};

template <class T>
struct Turning {
  ChannelsLast<T> array;
  uint8_t* packed;
};

// One launch for two arrays, the first of which may have no blocks.
template <class T>
__global__ __launch_bounds__(kBlock, 4) void channels_last_kernel(const __grid_constant__ Turning<T> first,
                                                                  const __grid_constant__ Turning<T> second,
                                                                  unsigned first_blocks, int* unsplittable) {
  const bool in_first = blockIdx.x < first_blocks;
  const Turning<T> mine = in_first ? first : second;
  await_stream();
  mine.array.run(in_first ? blockIdx.x : blockIdx.x - first_blocks, mine.packed, unsplittable);
}

}  // namespace hpc::detail
