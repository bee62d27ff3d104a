// Under a 1 x 1 kernel each image is already the B of a product, and wgmma reads 16-bit floats in that
// layout. An image's columns are padded to whole boxes, so that no box spans two images.
#include "kernels/convolution/problem.cuh"
#include "kernels/gemm/steps.cuh"
#include "kernels/gemm/wgmma_pipeline.cuh"

namespace hpc::detail {
namespace {

template <class T>
struct PointwiseJob {
  using A = T;
  using B = T;
  using Results = Planes<T>;
  static constexpr Layout kLayout = Layout::AsGiven;

  CUtensorMap images;
  Divisor plane;

  __device__ static int locate(int column) { return column; }

  template <int Columns>
  __device__ void load(uint8_t* boxes, int column, int line, Delivery to) const {
#pragma unroll
    for (int box = 0; box < Columns / kBoxLines; ++box) {
      const auto [image, pixel] = plane.divide(column + box * kBoxLines);
      to.load(boxes + box * kBoxBytes, images,
              {static_cast<int>(pixel), line * kBoxLines, static_cast<int>(image)});
    }
  }
};

template <class T>
Planes<T> padded_results(const Convolution<T>& conv) {
  const int64_t plane = divide_up(conv.c.pixels, kBoxLines) * kBoxLines;
  return {conv.c.data, conv.c.m, conv.p.batch * plane, conv.c.pixels, Divisor(plane)};
}

}  // namespace

template <Float16 T>
bool pointwise_takes(const Convolution<T>& conv) {
  const ConvParams& p = conv.p;
  return conv.kernel_area.value() == 1 && p.stride_h == 1 && p.stride_w == 1 && p.pad_h == 0 &&
         p.pad_w == 0 && conv.c.pixels >= kBoxLines / 2 && rows_aligned(conv.input, conv.c.pixels) &&
         wgmma_takes({conv.c.stored_rows(), padded_results(conv).n, conv.k()});
}

template <Float16 T>
void pointwise_convolution(const Convolution<T>& conv, cudaStream_t stream, const Allocator& allocator) {
  const Planes<T> c = padded_results(conv);
  const auto schedule = WgmmaSchedule::of<T>(c.m, c.n, divide_up(conv.k(), kLineValues<T>));
  const GivenMatrix<T> weights{conv.weight, c.m, conv.k(), Layout::AsGiven};
  const ProductMemory<T> memory(weights.copy_bytes(), 0, {schedule.slices(), c.m, c.n}, stream, allocator);
  const PointwiseJob<T> job{tensor_map(conv.input, {conv.k(), c.pixels}, c.pixels, {kBoxLines, kBoxLines},
                                       CU_TENSOR_MAP_SWIZZLE_128B, {conv.p.batch, conv.k() * c.pixels}),
                            c.plane};
  launch_wgmma(job, {weights.prepare(memory.a, nullptr, stream), {}, nullptr, memory.slices}, c, schedule,
               stream);
  add_slices(memory.slices, c, nullptr, stream);
}

#define HPC_POINTWISE(T)                                \
  template bool pointwise_takes(const Convolution<T>&); \
  template void pointwise_convolution(const Convolution<T>&, cudaStream_t, const Allocator&);
HPC_POINTWISE(__half)
HPC_POINTWISE(__nv_bfloat16)

}  // namespace hpc::detail
