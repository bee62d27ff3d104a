#include "kernels/attention/flash_kernels.cuh"
#include "kernels/attention/flash_wgmma.cuh"
#include "kernels/common/device.cuh"

namespace hpc::detail {
namespace {

template <class Pipeline>
__global__ __launch_bounds__(Pipeline::kThreads, 1) void flash_wgmma_kernel(
    const __grid_constant__ FlashMaps maps, const __grid_constant__ FlashShape shape,
    const __grid_constant__ FlashSchedule schedule,
    const __grid_constant__ FlashOutput<typename Pipeline::Element> output) {
  extern __shared__ __align__(1024) uint8_t shared[];
  Pipeline& pipeline = *reinterpret_cast<Pipeline*>(shared);
  if (threadIdx.x < 3 + maps.has_out) asm volatile("prefetch.tensormap [%0];" ::"l"(&maps.q + threadIdx.x));
  pipeline.init();
  const int warp = __shfl_sync(~0U, threadIdx.x / kWarp, 0);  // in a uniform register
  if (warp < Pipeline::kWarps) {
    grow_registers<Pipeline::kConsumerRegisters>();
    await_stream();
    pipeline.consume(maps, shape, schedule, output, warp);
  } else {
    shrink_registers<Pipeline::kProducerRegisters>();
    if (threadIdx.x == Pipeline::kWarps * kWarp) pipeline.produce(maps, shape, schedule);
  }
}

// Where whole pieces would leave multiprocessors idle, shorter ones may end sooner. Each idle warpgroup
// saves about the same part of a step.
FlashSchedule best_schedule(const FlashShape& shape, int groups, int keys, int slots) {
  FlashSchedule best(shape, groups * kWgmmaRows, keys, slots);
  if (best.count() / best.parts() >= slots) return best;
  const auto time = [](const FlashSchedule& schedule) {
    return schedule.time() * (schedule.rows() + kWgmmaRows);
  };
  while (--groups > 0) {
    const FlashSchedule shorter(shape, groups * kWgmmaRows, keys, slots);
    if (time(shorter) < time(best)) best = shorter;
  }
  return best;
}

template <class T, FlashTuning Tuning>
void launch(const FlashProblem<T>& p, cudaStream_t stream, const Allocator& allocator) {
  using Pipeline = FlashPipeline<T, Tuning>;
  const auto kernel = flash_wgmma_kernel<Pipeline>;
  CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Pipeline)));
  const int slots = device_attribute(cudaDevAttrMultiProcessorCount), dim = p.shape.dim;
  const FlashSchedule schedule = best_schedule(p.shape, Tuning.groups, Tuning.keys, slots);
  const auto map_of = [&](const Heads<T>& heads, int rows) {
    return tensor_map(heads.data, {heads.rows, dim}, heads.pitch, {rows, Pipeline::kLineValues},
                      CU_TENSOR_MAP_SWIZZLE_128B, {heads.count, heads.stride});
  };
  FlashMaps maps{map_of(p.q, Pipeline::kRows), map_of(p.k, Tuning.keys), map_of(p.v, Tuning.keys)};
  maps.has_out = schedule.parts() == 1 && suits_tma(p.out, dim);
  if (maps.has_out)
    maps.out = map_of({p.out, p.q.count, p.q.rows, dim, int64_t{p.q.rows} * dim}, kWarpQueries);
  const Grid grid{.blocks = unsigned(std::min(slots, schedule.count())),
                  .threads = Pipeline::kThreads,
                  .shared_bytes = sizeof(Pipeline)};
  with_output(p, schedule.parts(), stream, allocator, [&](const FlashOutput<T>& output) {
    enqueue(kernel, grid, stream, maps, p.shape, schedule, output);
  });
}

}  // namespace

// Short heads have more softmax for each product, so they get as many warpgroups as the registers allow. At
// 128 elements, the third is worth its taller tiles only in long sequences.
template <Float16 T>
void wgmma_attention(const FlashProblem<T>& p, cudaStream_t stream, const Allocator& allocator) {
  const int dim = p.shape.dim;
  const bool is_long = std::min(p.shape.queries, p.shape.keys) >= 2048;
  const auto chosen = dim <= 32               ? launch<T, FlashTuning{32, 64, 4, 2, 1}>
                      : dim <= 64             ? launch<T, FlashTuning{64, 64, 4, 2, 1}>
                      : dim <= 80             ? launch<T, FlashTuning{80, 64, 3, 2, 1}>
                      : dim <= 96             ? launch<T, FlashTuning{96, 64, 3, 2, 1}>
                      : dim <= 128 && is_long ? launch<T, FlashTuning{128, 64, 3, 2, 1}>
                      : dim <= 128            ? launch<T, FlashTuning{128, 128, 2, 2, 2}>
                      : dim <= 192            ? launch<T, FlashTuning{192, 64, 2, 2, 1}>
                                              : launch<T, FlashTuning{256, 64, 2, 1, 2}>;
  chosen(p, stream, allocator);
}

template void wgmma_attention(const FlashProblem<__half>&, cudaStream_t, const Allocator&);
template void wgmma_attention(const FlashProblem<__nv_bfloat16>&, cudaStream_t, const Allocator&);

}  // namespace hpc::detail
