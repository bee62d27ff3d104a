#define LUX_SMALL_CODE
#include "backends/cuda/threshold/signings.hpp"

#include "backends/cuda/signature/step.cuh"
#include "backends/frost_signings.hpp"

namespace lux::cuda::secp256k1 {
namespace {

__global__ void open_kernel(const frost::Signings<uint32_t> all) {
  if (thread_index() < all.count) all.open(thread_index());
}

}  // namespace

void frost_prepare(LuxQueue& queue, const LuxFrostTask* task) {
  const Scratch<frost::Opening<uint32_t>> openings(queue.device, queue.stream, task->count);
  const Scratch<frost::BindFormula::Result<uint32_t>> terms(queue.device, queue.stream, task->signers);
  const frost::Signings<uint32_t> all{*task, openings.data(), terms.data()};
  if (task->signers != 0) {
    open_kernel<<<divide_up(task->count, kLightThreads), kLightThreads, 0, queue.stream>>>(all);
    launch_step(Schedule(queue.device, task->signers), queue.stream, frost::BindStep<uint32_t>{{}, all},
                task->signers);
  }
  launch_step(Schedule(queue.device, task->count), queue.stream, frost::JoinStep<ThreadPoints>{{}, all},
              task->count);
  check_launch();
}

}  // namespace lux::cuda::secp256k1
