#include "bench/signature.hpp"

#include "bench/case.hpp"

namespace lux::cli {
namespace {

Workload on_host(LuxGPU* gpu, size_t count) {
  const auto batch = std::make_shared<SignatureBatch>(count);
  return {
      [=] { check(gpu, lux_gpu_ecrecover_batch(gpu, batch->inputs.data(), batch->outputs.data(), count)); },
      [=] { batch->check(); }};
}

Workload on_device(LuxGPU* gpu, size_t count) {
  const auto batch = std::make_shared<SignatureBatch>(count);
  const LuxBuffer outputs = lux_host_buffer(batch->outputs.data(), count * sizeof(LuxEcrecoverOutput));
  const Buffer signatures = upload(gpu, batch->inputs.data(), count * sizeof(LuxEcrecoverInput));
  const Buffer addresses = allocate(gpu, LUX_MEMORY_DEVICE, outputs.size);
  return {[=] {
            check(gpu, lux_ecrecover(gpu, *signatures, count, 0, *addresses, {}, nullptr));
            check(gpu, lux_gpu_sync(gpu));
          },
          [=] {
            check(gpu, lux_buffer_copy(gpu, outputs, *addresses, nullptr));
            batch->check();
            check(gpu, lux_buffer_copy(gpu, *addresses, outputs, nullptr));
          }};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](size_t count, Where where, bool resident) {
    cases.push_back({"ecrecover", count, resident ? "general" : "c", static_cast<double>(count), "items",
                     where, [=](LuxGPU* gpu) { return (resident ? on_device : on_host)(gpu, count); }});
  };
  for (const size_t count : kPeerSignatureCounts) add(count, Where::kAnywhere, false);
  add(10'000, Where::kAnywhere, false);
  add(100'000, Where::kGpu, false);
  add(size_t{1} << 20, Where::kGpu, false);
  add(size_t{1} << 20, Where::kGpu, true);
}};

}  // namespace
}  // namespace lux::cli
