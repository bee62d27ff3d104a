// Turns [outer, channel, pixel] into [outer, pixel, channel], in whole lines of a format: images into NHWC,
// and weights into OHWI.
#pragma once

#include "kernels/common/enqueue.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/gemm/formats.cuh"

namespace hpc::detail {

// A block makes one line for each of a tile of pixels, which may come from several images.
template <class T>
class ChannelsLast {
  using S = Source<T>;
  static constexpr int kPixels = 128, kValues = kChunkValues<T>, kChunks = kLineValues<T> / kValues;
  // A thread converts one chunk for so many pixels.
  static constexpr int kRun = kPixels * kChunks / kBlock, kRuns = kPixels / kRun;

 public:
  ChannelsLast(const S* data, Axis axes)
      : data_(data),
        pixels_(axes.outer * axes.inner),
        channels_(static_cast<int>(axes.length)),
        aligned_((reinterpret_cast<uintptr_t>(data) / sizeof(S) | axes.inner) % kRun == 0),
        plane_(axes.inner),
        lines_(divide_up(channels_, kLineValues<T>)) {}

  int64_t bytes() const { return pixels_ * lines_.value() * kLineBytes; }
  int64_t blocks() const { return divide_up(pixels_, kPixels) * lines_.value(); }

  __device__ void run(int64_t block, uint8_t* packed, int* unsplittable) const {
    __shared__ __align__(kLineBytes) uint8_t tile[kPixels * kLineBytes];
    const auto [strip, line] = lines_.divide(block);
    const int run = threadIdx.x % kRuns, chunk = threadIdx.x / kRuns;
    const int64_t first = strip * kPixels, channel = line * kLineValues<T> + chunk * kValues;
    const auto convert = [&](int row, const auto& value) {
      write_chunk<T>([&](int byte) { return tile + place(row, byte); }, chunk, unsplittable, value);
    };
    if (aligned_) {
      Pack<S, kRun> runs[kValues];
      read(runs, min(first + run * kRun, pixels_ - kRun), channel);
#pragma unroll
      for (int i = 0; i < kRun; ++i) convert(run * kRun + i, [&](int v) { return runs[v][i]; });
    } else {
#pragma unroll 2
      for (int i = 0; i < kRun; ++i) {
        Pack<S, 1> singles[kValues];
        read(singles, min(first + i * kRuns + run, pixels_ - 1), channel);
        convert(i * kRuns + run, [&](int v) { return singles[v][0]; });
      }
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kPixels * kLineChunks / kBlock; ++i) {
      const int row = (i * kBlock + threadIdx.x) / kLineChunks,
                byte = threadIdx.x % kLineChunks * kChunkBytes;
      if (first + row >= pixels_) return;
      *reinterpret_cast<uint4*>(packed + ((first + row) * lines_.value() + line) * kLineBytes + byte) =
          *reinterpret_cast<const uint4*>(tile + place(row, byte));
    }
  }

 private:
  // Rows that are a run apart fall in different banks too.
  __device__ static int place(int row, int byte) {
    return swizzled(row, byte / kChunkBytes ^ row / 8 % 8) + byte % kChunkBytes;
  }

  // N pixels from each channel of a chunk. Those that do not exist stay zero.
  template <int N>
  __device__ void read(Pack<S, N> (&runs)[kValues], int64_t pixel, int64_t channel) const {
    const auto [outer, inner] = plane_.divide(pixel);
    const S* next = data_ + (outer * channels_ + channel) * plane_.value() + inner;
    const int available = at_most(channels_ - channel, kValues);
#pragma unroll
    for (int v = 0; v < kValues; ++v, next += plane_.value()) {
      // Read once, they should not push the copy out of L2.
      const auto bits =
          v < available ? __ldcs(reinterpret_cast<const Bits<N * sizeof(S)>*>(next)) : Bits<N * sizeof(S)>{};
      memcpy(&runs[v], &bits, sizeof(bits));
    }
  }

  const S* data_;
  int64_t pixels_;
  int channels_;
  bool aligned_;  // whether each thread's pixels are one access
  Divisor plane_, lines_;
};

template <class T>
struct Turning {
  ChannelsLast<T> array;
  uint8_t* packed;
};

// One launch for two arrays, the first of which may have no blocks.
template <class T>
__global__ __launch_bounds__(kBlock, 6) void channels_last_kernel(const __grid_constant__ Turning<T> first,
                                                                  const __grid_constant__ Turning<T> second,
                                                                  unsigned first_blocks, int* unsplittable) {
  const bool in_first = blockIdx.x < first_blocks;
  const Turning<T>& mine = in_first ? first : second;
  await_stream();
  mine.array.run(in_first ? blockIdx.x : blockIdx.x - first_blocks, mine.packed, unsplittable);
}

}  // namespace hpc::detail
