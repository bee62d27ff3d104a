// The implicit GEMM on mma.sync. A block gathers its tile of inputs from the images as they are, so there is
// no copy of them, and no line is padded for want of channels.
#include "kernels/common/device.cuh"
#include "kernels/convolution/problem.cuh"
#include "kernels/gemm/warp_tile.cuh"

namespace hpc::detail {
namespace {

constexpr int kPixels = kMmaTileSide, kShortTile = 64;
constexpr int kRun = 8;  // the results of a lane in each row

// The pixel that a row of the tile holds. In this order a lane's results are neighbours.
__device__ int pixel_of(int row) { return row / 32 * 32 + row % 8 / 2 * kRun + row % 32 / 8 * 2 + row % 2; }

// In one load. The compiler would fetch the offset only after the test of the coordinates.
__device__ Tap read_tap(const Tap* shared) {
  uint4 bits;
  asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
               : "r"(shared_address(shared)));
  return std::bit_cast<Tap>(bits);
}

// Two threads share a pixel, and each takes half of its line.
template <class T>
class PixelShare {
 public:
  static constexpr int kValues = kLineValues<T> / 2;

  // `taps` is the warp's own shared memory.
  __device__ PixelShare(const Convolution<Source<T>>& conv, int64_t left, Tap* taps)
      : conv_(conv), window_(conv, conv.origin(left + pixel_of(row()))), taps_(taps) {}

  __device__ void fetch(int line) {
    const int lane = threadIdx.x % kWarp;
    __syncwarp();
    taps_[lane] = conv_.tap(int64_t{line} * kLineValues<T> + half() * kValues + lane);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kValues; ++i) values_[i] = window_[read_tap(taps_ + i)];
  }

  __device__ void write(uint8_t* tile, int* unsplittable) const {
    constexpr int kChunks = kValues / kChunkValues<T>;
    const auto place = [&](int byte) {
      return tile + swizzled(row(), byte / kChunkBytes) + byte % kChunkBytes;
    };
#pragma unroll
    for (int chunk = 0; chunk < kChunks; ++chunk)
      write_chunk<T>(place, half() * kChunks + chunk, unsplittable,
                     [&](int i) { return values_[chunk * kChunkValues<T> + i]; });
  }

 private:
  __device__ static int row() { return threadIdx.x % kPixels; }
  __device__ static int half() { return threadIdx.x / kPixels % 2; }

  const Convolution<Source<T>>& conv_;
  Window<Source<T>> window_;
  Tap* taps_;
  Source<T> values_[kValues];
};

// Calls take(row, sum) for the lane's rows, where sum(i) is the i-th of its run.
template <class Tile, class Take>
__device__ void for_each_run(const Tile& tile, Corner at, int64_t rows, const Take& take) {
  tile.for_each_band(at, [&](Corner band, const float* sums) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int64_t row = band.top + threadIdx.x % kWarp / 4 + 8 * half;
      if (row < rows) take(row, [&](int i) { return sums[i / 2 * 4 + 2 * half + i % 2]; });
    }
  });
}

template <class Tile, class T>
__device__ void store_tile(const Tile& tile, const Planes<T>& c, Corner at) {
  const int64_t left = at.left + warp_left() + threadIdx.x % 4 * kRun;
  if (left >= c.n) return;
  if (c.plane.divide(left).remainder + kRun <= c.pitch()) {
    T* first = c.address(0, left);
    for_each_run(tile, at, c.m, [&](int64_t row, const auto& sum) {
#pragma unroll
      for (int from = 0; from < kRun; from += kPack<T>)
        Pack<T>::of([&](int i) { return sum(from + i); }).store(first + row * c.pitch() + from, kPack<T>);
    });
  } else {
#pragma unroll
    for (int i = 0; i < kRun && left + i < c.n; ++i) {
      T* first = c.address(0, left + i);
      for_each_run(tile, at, c.m, [&](int64_t row, const auto& sum) { first[row * c.pitch()] = sum(i); });
    }
  }
}

// Neighbouring blocks have the same pixels, and so read them together.
template <class T, int Rows>
__global__ __launch_bounds__(kBlock, Rows == kShortTile ? 2 : 1) void gather_kernel(
    const __grid_constant__ Convolution<Source<T>> conv, const __grid_constant__ Operand weights,
    int* unsplittable) {
  __shared__ __align__(kLineBytes) uint8_t a_tile[Rows * kLineBytes], b_tile[kPixels * kLineBytes];
  __shared__ Tap taps[kBlock / kWarp][kWarp];
  const auto down = static_cast<unsigned>(divide_up(conv.c.m, Rows));
  const Corner at{int64_t{blockIdx.x % down} * Rows, int64_t{blockIdx.x / down} * kPixels};
  const auto lines = static_cast<int>(divide_up(conv.k(), kLineValues<T>));

  TileShare a(weights, at.top);
  PixelShare<T> b(conv, at.left, taps[threadIdx.x / kWarp]);
  WarpTile<T, Rows / 2> tile;
  await_stream();
  b.fetch(0);
  for (int line = 0; line < lines; ++line) {
    a.start_copy(a_tile, Rows);
    __pipeline_commit();
    b.write(b_tile, unsplittable);
    if (line + 1 < lines) b.fetch(line + 1);
    __pipeline_wait_prior(0);
    __syncthreads();
    tile.multiply(a_tile, b_tile);
    __syncthreads();
  }
  store_tile(tile, conv.c, at);
}

template <class T>
int tile_rows(const Convolution<T>& conv) {
  return conv.c.m <= kShortTile ? kShortTile : kMmaTileSide;
}

template <class T>
int64_t tiles(const Convolution<T>& conv) {
  return divide_up(conv.c.m, tile_rows(conv)) * divide_up(conv.c.n, kPixels);
}

}  // namespace

template <class T>
void gather_convolution(const Convolution<T>& conv, cudaStream_t stream, const Allocator& allocator) {
  using Format = Lossless<T>;
  const Grid grid{grid_for(tiles(conv), 1), kBlock};
  const GivenMatrix<Format> weights{conv.weight, conv.c.m, conv.k(), Layout::AsGiven};
  const ProductMemory<Format> memory(weights.copy_bytes(), 0, {}, stream, allocator);
  enqueue(
      tile_rows(conv) == kShortTile ? gather_kernel<Format, kShortTile> : gather_kernel<Format, kMmaTileSide>,
      grid, stream, conv, weights.prepare(memory.a, memory.unsplittable, stream), memory.unsplittable);
  if constexpr (kSplit<T>) plain_convolution(conv, memory.unsplittable, stream);
}

template <class T>
double gather_microseconds(const Convolution<T>& conv) {
  constexpr double kLaunchUs = 2, kTileUs = 2;
  const double line_us = tile_rows(conv) == kShortTile ? 2.15 : 1.65;
  const int resident = device_attribute(cudaDevAttrMultiProcessorCount) * kMmaTileSide / tile_rows(conv);
  return kLaunchUs +
         divide_up(tiles(conv), resident) * (kTileUs + divide_up(conv.k(), kLineValues<T>) * line_us);
}

#define HPC_GATHER(T)                                                                      \
  template void gather_convolution(const Convolution<T>&, cudaStream_t, const Allocator&); \
  template double gather_microseconds(const Convolution<T>&);
HPC_EACH_FLOAT(HPC_GATHER)

}  // namespace hpc::detail
