// Checks offsets that lie in device memory.
#include <cuda/atomic>

#include "backends/cuda/hash/launch.hpp"
#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/queue.hpp"

namespace lux::cuda {
namespace {

constexpr unsigned kThreads = 256, kBlocksPerProcessor = 4;

__global__ void start_survey(const uint64_t* offsets, size_t count, OffsetSurvey* survey) {
  *survey = {.begin = offsets[0], .end = offsets[count]};
}

__global__ void __launch_bounds__(kThreads)
    scan_offsets(const uint64_t* offsets, size_t count, OffsetSurvey* survey) {
  using Shared = ::cuda::atomic_ref<uint64_t, ::cuda::thread_scope_device>;
  constexpr auto kRelaxed = ::cuda::memory_order_relaxed;
  uint64_t longest = 0;
  for (size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x; i < count; i += size_t{gridDim.x} * kThreads) {
    if (offsets[i + 1] < offsets[i]) Shared(survey->first_decrease).fetch_min(i, kRelaxed);
    longest = max(longest, offsets[i + 1] - offsets[i]);
  }
  for (int distance = warpSize / 2; distance != 0; distance /= 2) {
    longest = max(longest, __shfl_xor_sync(~0U, longest, distance));
  }
  if (threadIdx.x % warpSize == 0) Shared(survey->longest).fetch_max(longest, kRelaxed);
}

}  // namespace

OffsetSurvey survey_offsets(Device& device, cudaStream_t stream, const uint64_t* offsets, size_t count) {
  require(!is_capturing(stream), "stream is being captured, and the check of offsets must wait for it");

  const Scratch<OffsetSurvey> found(device, stream, 1);
  const size_t blocks = std::min<size_t>(divide_up(count, kThreads),
                                         kBlocksPerProcessor * device.properties().multiProcessorCount);
  start_survey<<<1, 1, 0, stream>>>(offsets, count, found.data());
  scan_offsets<<<blocks, kThreads, 0, stream>>>(offsets, count, found.data());
  check_launch();
  OffsetSurvey survey;
  check(cudaMemcpyAsync(&survey, found.data(), sizeof survey, cudaMemcpyDeviceToHost, stream),
        "copy from the device");
  synchronize(stream);
  return survey;
}

}  // namespace lux::cuda
