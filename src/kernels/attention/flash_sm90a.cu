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
void launch(const FlashProblem<T, FlashFactor<T>>& p, cudaStream_t stream, const Allocator& allocator) {
  using Pipeline = FlashPipeline<T, Tuning>;
  const auto kernel = flash_wgmma_kernel<Pipeline>;
  CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Pipeline)));
  const int slots = device_attribute(cudaDevAttrMultiProcessorCount), dim = p.shape.dim;
  const FlashSchedule schedule = best_schedule(p.shape, Tuning.groups, Tuning.keys, slots);
  const auto map_of = [&](const auto& heads, int rows) {
    return tensor_map(heads.data, {heads.rows, Float16<T> ? dim : heads.pitch}, heads.pitch,
                      {rows, Pipeline::kLineValues}, CU_TENSOR_MAP_SWIZZLE_128B, {heads.count, heads.stride});
  };
  FlashMaps maps{map_of(p.q, Pipeline::kRows), map_of(p.k, Tuning.keys), map_of(p.v, Tuning.keys)};
  maps.has_out = Float16<T> && schedule.parts() == 1 && rows_aligned(p.out, dim);
  if (maps.has_out)
    maps.out = map_of(Heads<T>{p.out, p.q.count, p.q.rows, dim, int64_t{p.q.rows} * dim}, kWarpQueries);
  const Grid grid{.blocks = unsigned(std::min(slots, schedule.count())),
                  .threads = Pipeline::kThreads,
                  .shared_bytes = sizeof(Pipeline)};
  with_output(p, schedule.parts(), stream, allocator, [&](const FlashOutput<T>& output) {
    enqueue(kernel, grid, stream, maps, p.shape, schedule, output);
  });
}

// Short heads have more softmax for each product, so they get as many warpgroups as the registers allow. At
// 128 elements, the third is worth its taller tiles only in long sequences.
template <Float16 T>
auto launcher(const FlashShape& shape) {
  const int dim = shape.dim;
  if (dim <= 32) return launch<T, FlashTuning{32, 64, 4, 2, 1}>;
  if (dim <= 64) return launch<T, FlashTuning{64, 64, 4, 2, 1}>;
  if (dim <= 80) return launch<T, FlashTuning{80, 64, 3, 2, 1}>;
  if (dim <= 96) return launch<T, FlashTuning{96, 64, 3, 2, 1}>;
  if (dim <= 128 && std::min(shape.queries, shape.keys) >= 2048)
    return launch<T, FlashTuning{128, 64, 3, 2, 1}>;
  if (dim <= 128) return launch<T, FlashTuning{128, 128, 2, 2, 2}>;
  if (dim <= 192) return launch<T, FlashTuning{192, 64, 2, 2, 1}>;
  return launch<T, FlashTuning{256, 64, 2, 1, 2}>;
}

// Three parts leave shared memory room for few keys.
template <std::same_as<float> T>
auto launcher(const FlashShape& shape) {
  if (shape.dim <= 64) return launch<T, FlashTuning{64, 64, 2, 2, 1}>;
  if (shape.dim <= 96) return launch<T, FlashTuning{96, 32, 2, 1, 1}>;
  return launch<T, FlashTuning{kLongestSplitHead, 32, 2, 1, 1}>;
}

}  // namespace

template <class T>
void wgmma_attention(const FlashProblem<T, FlashFactor<T>>& p, cudaStream_t stream,
                     const Allocator& allocator) {
  launcher<T>(p.shape)(p, stream, allocator);
}

#define HPC_WGMMA_ATTENTION(T) \
  template void wgmma_attention<T>(const FlashProblem<T, FlashFactor<T>>&, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_WGMMA_ATTENTION)

}  // namespace hpc::detail
