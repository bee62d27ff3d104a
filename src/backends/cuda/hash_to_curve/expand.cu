// expand_message_xmd, with one message to a thread.
#define LUX_SMALL_CODE

#include "backends/cuda/hash_to_curve/steps.hpp"
#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/xmd_thread.hpp"
#include "common/message_layout.hpp"

namespace lux::cuda {
namespace {

using namespace xmd;

constexpr unsigned kThreads = 64;

struct Expansion {
  XmdSuffix suffix;
  LaterInput later;
  uint32_t digests;  // for each message
  MessageLayout layout;
  const uint8_t* data;  // where the first message starts
  uint8_t* out;
};

__global__ void __launch_bounds__(kThreads) expand_kernel(const __grid_constant__ Expansion job) {
  const size_t i = thread_index();
  if (i >= job.layout.count) return;
  const SeedInput input{job.data + (job.layout.start(i) - job.layout.start(0)), job.layout.length(i),
                        job.suffix};
  State seed = first_state();
  for (uint64_t block = 0; block < input.blocks(); ++block) seed = compressed(seed, input[block]);
  write_digests(seed, job.later, job.digests, job.out + i * job.digests * kDigestBytes);
}

}  // namespace

void expand_messages(LuxQueue& queue, const LuxExpandTask* task) {
  const MessageLayout layout{task->offsets, task->each, task->count};
  const XmdSuffix suffix(*task);
  const uint32_t digests = task->integers * LUX_MAP_INTEGER_BYTES / kDigestBytes;
  const bool staged = !all_on_device({task->data});

  constexpr size_t kOffsetBytes = sizeof(uint64_t);
  const size_t weight = layout.weight(task->count, kOffsetBytes), step = staged ? kChunkBytes / 2 : weight;
  run_chunks(
      queue, !staged && task->offsets == nullptr, divide_up(weight, step), [&](size_t chunk, Stage& stage) {
        const size_t first = layout.reaching(chunk * step, kOffsetBytes),
                     end = layout.reaching((chunk + 1) * step, kOffsetBytes);
        if (first == end) return;
        const size_t count = end - first, start = layout.start(first);
        const uint8_t* offsets =
            task->offsets == nullptr
                ? nullptr
                : stage.input(describe(task->offsets + first, (count + 1) * kOffsetBytes, LUX_MEMORY_HOST));
        const Expansion job{suffix,
                            LaterInput(suffix),
                            digests,
                            {reinterpret_cast<const uint64_t*>(offsets), task->each, count},
                            stage.input(slice(task->data, start, layout.start(end) - start)),
                            bytes_of(task->out) + first * digests * kDigestBytes};
        expand_kernel<<<divide_up(count, kThreads), kThreads, 0, stage.stream()>>>(job);
      });
}

}  // namespace lux::cuda
