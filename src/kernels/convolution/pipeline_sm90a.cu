// The implicit GEMM on the wgmma pipeline. One launch puts the channels of the images and the weights last,
// so that a line of k is a run of channels at one place of the kernel, which TMA can fetch for a tile of
// pixels.
#include "kernels/convolution/channels_last.cuh"
#include "kernels/convolution/im2col.cuh"
#include "kernels/gemm/steps.cuh"

namespace hpc::detail {
namespace {

template <class T>
struct Im2colJob {
  using A = T;
  using B = T;
  using Results = Planes<Source<T>>;
  static constexpr Layout kLayout = Layout::Transposed;

  CUtensorMap images;
  Convolution<Source<T>> conv;
  Divisor channel_lines;

  __device__ Origin locate(int column) const { return conv.origin(column); }

  template <int Columns>
  __device__ void load(uint8_t* box, Origin origin, int line, Delivery to) const {
    const auto [place, channels] = channel_lines.divide(line);
    const auto [r, s] = conv.kernel_width.divide(place);
    im2col_load(box, images, origin, static_cast<int>(channels) * kLineWords, r * conv.p.dilation_h,
                s * conv.p.dilation_w, to);
  }
};

template <class T>
int64_t channel_lines(const Convolution<T>& conv) {
  return divide_up(conv.p.in_channels, kLineValues<T>);
}

template <class T>
int64_t copied_bytes_per_image(const Convolution<T>& conv) {
  return conv.in_plane() * channel_lines(conv) * kLineBytes;
}

template <class T>
WgmmaSchedule schedule_of(const Convolution<T>& conv) {
  return WgmmaSchedule::of<T>(conv.c.m, conv.c.n, conv.kernel_area.value() * channel_lines(conv));
}

template <class T>
void convolve_piece(const Convolution<T>& conv, cudaStream_t stream, const Allocator& allocator) {
  using Format = Lossless<T>;
  const ConvParams& p = conv.p;
  const WgmmaSchedule schedule = schedule_of(conv);
  const ChannelsLast<Format> weights(conv.weight, {p.out_channels, p.in_channels, conv.kernel_area.value()}),
      images(conv.input, {p.batch, p.in_channels, conv.in_plane()});
  const ProductMemory<Format> memory(weights.bytes(), images.bytes(), {schedule.slices(), conv.c.m, conv.c.n},
                                     stream, allocator);
  Operands operands{{memory.a, conv.c.m, weights.bytes() / conv.c.m}, {}, memory.unsplittable, memory.slices};
  // The weights of a 1 x 1 kernel need no turning.
  const bool pointwise = conv.kernel_area.value() == 1;
  if (pointwise) {
    operands.a = GivenMatrix<Format>{conv.weight, conv.c.m, conv.k(), Layout::AsGiven}.prepare(
        memory.a, memory.unsplittable, stream);
  }
  const int64_t weight_blocks = pointwise ? 0 : weights.blocks();
  enqueue(channels_last_kernel<Format>, {grid_for(weight_blocks + images.blocks(), 1), kBlock}, stream,
          {weights, memory.a}, {images, memory.b}, weight_blocks, memory.unsplittable);
  const Im2colJob<Format> job{im2col_map(memory.b, p, channel_lines(conv), schedule.width() / 2), conv,
                              Divisor(channel_lines(conv))};
  launch_wgmma(job, operands, conv.c, schedule, stream);
  add_slices(memory.slices, conv.c, memory.unsplittable, stream);
  if constexpr (kSplit<T>) plain_convolution(conv, memory.unsplittable, stream);
}

}  // namespace

template <class T>
void pipeline_convolution(const Convolution<T>& conv, cudaStream_t stream, const Allocator& allocator) {
  conv.for_each_piece(copied_bytes_per_image(conv),
                      [&](const Convolution<T>& piece) { convolve_piece(piece, stream, allocator); });
}

template <class T>
double pipeline_microseconds(const Convolution<T>& conv) {
  constexpr double kLaunchesUs = 4, kBytesPerUs = 2.8e6;
  const ConvParams& p = conv.p;
  const int64_t k = conv.kernel_area.value() * channel_lines(conv) * kLineValues<T>;
  if (!suits_im2col(p) || !wgmma_takes({conv.c.stored_rows(), std::max(conv.c.n, conv.in_plane()), k}))
    return std::numeric_limits<double>::infinity();
  const double pixels = static_cast<double>(p.batch) * conv.in_plane() + conv.c.m * conv.kernel_area.value();
  const double moved = pixels * (p.in_channels * sizeof(T) + channel_lines(conv) * kLineBytes);
  return kLaunchesUs + moved / kBytesPerUs + schedule_of(conv).microseconds();
}

#define HPC_PIPELINE(T)                                                                      \
  template void pipeline_convolution(const Convolution<T>&, cudaStream_t, const Allocator&); \
  template double pipeline_microseconds(const Convolution<T>&);
HPC_EACH_FLOAT(HPC_PIPELINE)

}  // namespace hpc::detail
