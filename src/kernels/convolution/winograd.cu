// Each of a tile's Side^2 places has a product of its own, [out channels, in channels] by [in channels,
// tiles]. With the places laid along k, those are the slices of one product, which the GEMM pipeline leaves
// apart.
#include "convolution/conv_winograd.cuh"
#include "kernels/convolution/problem.cuh"
#include "kernels/convolution/toom_cook.cuh"
#include "kernels/gemm/steps.cuh"

namespace hpc::convolution {
namespace {

using namespace detail;

// A block transforms a line of channels for some rows of an operand.
constexpr int kChannels = kLineValues<Thirds>, kRows = kBlock / kChannels;

template <int Side>
struct Tiling {
  static constexpr int kOutputs = ToomCook<Side>::kOutputs, kPlaces = Side * Side;

  Convolution<float> conv;
  int out_height;
  Divisor across, per_image, lines;

  explicit Tiling(const Convolution<float>& convolution)
      : conv(convolution),
        out_height(convolution::out_height(conv.p)),
        across(divide_up(conv.out_width.value(), kOutputs)),
        per_image(divide_up(out_height, kOutputs) * across.value()),
        lines(divide_up(conv.p.in_channels, kChannels)) {}

  __host__ __device__ int64_t tiles() const { return conv.p.batch * per_image.value(); }
  __host__ __device__ int64_t row_bytes() const { return kPlaces * lines.value() * kLineBytes; }

  // The image, and the first output.
  __device__ Origin corner(int64_t tile) const {
    const auto [image, place] = per_image.divide(tile);
    const auto [y, x] = across.divide(place);
    return {image, static_cast<int>(y) * kOutputs, static_cast<int>(x) * kOutputs};
  }
};

// In double, since their matrix is not exact in float and they are few.
template <int Side, class Take>
__device__ void transform_weights(const Tiling<Side>& t, int64_t row, int64_t channel, const Take& take) {
  const float* g = t.conv.weight + (row * t.conv.p.in_channels + channel) * 9;
  transform_tile<ToomCook<Side>::weight, double>([&](int y, int x) { return g[3 * y + x]; }, take);
}

template <int Side, class Take>
__device__ void transform_inputs(const Tiling<Side>& t, int64_t tile, int64_t channel, const Take& take) {
  const ConvParams& p = t.conv.p;
  const Origin out = t.corner(tile);
  const Window<float> window(t.conv, {out.image, out.y - p.pad_h, out.x - p.pad_w});
  const auto input = [&](uint32_t y, uint32_t x) {
    return window[{channel * t.conv.in_plane() + int64_t{y} * p.in_width + x, y, x}];
  };
  transform_tile<ToomCook<Side>::input, float>(input, take);
}

// Writes rows of [place, channel]. Neighbouring threads read neighbouring rows, and write neighbouring
// channels.
template <int Side, bool Weights>
__global__ __launch_bounds__(kBlock) void operand_kernel(const __grid_constant__ Tiling<Side> t,
                                                         uint8_t* packed, int* unsplittable) {
  constexpr int kPlaces = Side * Side, kChunks = kChannels / kChunkValues<Thirds>;
  __shared__ float turned[kPlaces][kChannels][kRows + 2];
  const int64_t rows = Weights ? t.conv.c.m : t.tiles();
  const auto [strip, line] = t.lines.divide(blockIdx.x);
  const int64_t row = strip * kRows + threadIdx.x % kRows, channel = line * kChannels + threadIdx.x / kRows;
  const auto take = [&](int i, int j, float value) {
    turned[i * Side + j][threadIdx.x / kRows][threadIdx.x % kRows] = value;
  };
  await_stream();
  if (row >= rows || channel >= t.conv.p.in_channels) {
    for (int place = 0; place < kPlaces; ++place) take(0, place, 0);
  } else if constexpr (Weights) {
    transform_weights(t, row, channel, take);
  } else {
    transform_inputs(t, row, channel, take);
  }
  __syncthreads();
  const int chunk = threadIdx.x % kChunks, mine = threadIdx.x / kChunks % kRows;
  if (strip * kRows + mine >= rows) return;
  const RowAt target{packed + (strip * kRows + mine) * t.row_bytes()};
  for (int place = threadIdx.x / kChunks / kRows; place < kPlaces; place += kBlock / kChunks / kRows) {
    write_chunk<Thirds>(target, (place * t.lines.value() + line) * kChunks + chunk, unsplittable,
                        [&](int i) { return turned[place][chunk * kChunkValues<Thirds> + i][mine]; });
  }
}

// A thread makes one tile of one channel.
template <int Side>
__global__ __launch_bounds__(kBlock) void output_kernel(const __grid_constant__ Tiling<Side> t, Slices sums,
                                                        Divisor tiles, const int* unsplittable) {
  constexpr int kOutputs = Tiling<Side>::kOutputs;
  const auto [channel, tile] = tiles.divide(thread_index());
  await_stream();
  if (channel >= sums.m || !usable(unsplittable)) return;
  float results[kOutputs][kOutputs];
  transform_tile<ToomCook<Side>::output, float>(
      [&, channel = channel, tile = tile](int y, int x) {
        return *sums.address<float>(y * Side + x, channel, tile);
      },
      [&](int y, int x, float value) { results[y][x] = value; });
  const Origin at = t.corner(tile);
  const int64_t width = t.conv.out_width.value();
  float* first = t.conv.c.data + (at.image * sums.m + channel) * t.conv.c.pitch() + at.y * width + at.x;
#pragma unroll
  for (int y = 0; y < kOutputs; ++y) {
    if (y < t.out_height - at.y)
      Pack<float, kOutputs>::of([&](int x) {
        return results[y][x];
      }).store(first + y * width, at_most(width - at.x, kOutputs));
  }
}

TensorCoreKernel<float> pipeline_for(gemm::Product product) {
  if constexpr (HPC_SM90A) {
    if (wgmma_takes(product)) return wgmma_gemm<Thirds>;
  }
  return cp_async_gemm<Thirds>;
}

template <int Side>
void convolve_piece(const Tiling<Side>& t, cudaStream_t stream, const Allocator& allocator) {
  const int64_t m = t.conv.c.m, n = t.tiles(), row_bytes = t.row_bytes();
  const ProductMemory<Thirds> memory(m * row_bytes, n * row_bytes, {t.kPlaces, m, n}, stream, allocator);
  const auto grid = [&](int64_t rows) {
    return Grid{grid_for(divide_up(rows, kRows) * t.lines.value(), 1), kBlock};
  };
  enqueue(operand_kernel<Side, true>, grid(m), stream, t, memory.a, memory.unsplittable);
  enqueue(operand_kernel<Side, false>, grid(n), stream, t, memory.b, memory.unsplittable);
  pipeline_for({m, n, row_bytes / kLineBytes * kChannels})(
      {{memory.a, m, row_bytes}, {memory.b, n, row_bytes}, memory.unsplittable, memory.slices},
      {nullptr, m, n, 1, 0}, stream);
  enqueue(output_kernel<Side>, {grid_for(m * n, kBlock), kBlock}, stream, t, memory.slices, Divisor(n),
          memory.unsplittable);
  // An infinity would spread over its whole tile.
  plain_convolution(t.conv, memory.unsplittable, stream);
}

template <int Side>
void convolve(const Convolution<float>& conv, cudaStream_t stream, const Allocator& allocator) {
  const Tiling<Side> whole(conv);
  const int64_t tile_bytes = whole.row_bytes() + whole.kPlaces * conv.c.m * sizeof(float);
  conv.for_each_piece(whole.per_image.value() * tile_bytes, [&](const Convolution<float>& piece) {
    convolve_piece(Tiling<Side>(piece), stream, allocator);
  });
}

}  // namespace

void conv2d_winograd(const float* input, const float* weight, float* output, const ConvParams& params,
                     const WinogradConfig& config, cudaStream_t stream, const Allocator& allocator) {
  check_convolution("conv2d_winograd", input, weight, output, params);
  const Arguments check("conv2d_winograd");
  check.require(config.tile_size == 4 || config.tile_size == 6, "tile_size", "must be 4 or 6");
  check.require(config.use_winograd || config.tile_size == WinogradConfig{}.tile_size, "use_winograd",
                "is false, so tile_size must be left as it is");
  const ConvParams& p = params;
  const bool dense = p.stride_h == 1 && p.stride_w == 1 && p.dilation_h == 1 && p.dilation_w == 1;
  const auto run = config.tile_size == 4 ? convolve<4> : convolve<6>;
  if (config.use_winograd && dense && p.kernel_h == 3 && p.kernel_w == 3 &&
      fits_in_memory([&] { run({input, weight, output, p}, stream, allocator); }))
    return;
  conv2d_implicit_gemm(input, weight, output, p, stream, allocator);
}

}  // namespace hpc::convolution
