#include "bench/hash_to_curve.hpp"

#include "bench/case.hpp"

namespace lux::cli {
namespace {

LuxBuffer whole(const std::vector<uint8_t>& bytes) { return lux_host_buffer(bytes.data(), bytes.size()); }

Workload on_host(LuxGPU* gpu, LuxGroup group, size_t count) {
  const auto batch = std::make_shared<CurveHashBatch>(group, count);
  return {[=] { CurveHashBatch::run(gpu, group, whole(batch->messages), whole(batch->points)); },
          [=] { batch->check(); }};
}

Workload on_device(LuxGPU* gpu, LuxGroup group, size_t count) {
  const auto batch = std::make_shared<CurveHashBatch>(group, count);
  const Buffer messages = upload(gpu, batch->messages.data(), batch->messages.size());
  const Buffer points = allocate(gpu, LUX_MEMORY_DEVICE, batch->points.size());
  return {[=] {
            CurveHashBatch::run(gpu, group, *messages, *points);
            check(gpu, lux_gpu_sync(gpu));
          },
          [=] {
            check(gpu, lux_buffer_copy(gpu, whole(batch->points), *points, nullptr));
            batch->check();
            check(gpu, lux_buffer_copy(gpu, *points, whole(batch->points), nullptr));
          }};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  for (const LuxGroup group : CurveHashBatch::kGroups) {
    const auto row = [&](size_t count, Where where, bool resident) {
      cases.push_back({CurveHashBatch::op(group), count, resident ? "general" : "c",
                       static_cast<double>(count), "items", where,
                       [=](LuxGPU* gpu) { return (resident ? on_device : on_host)(gpu, group, count); }});
    };
    row(1, Where::kAnywhere, false);
    row(1024, Where::kAnywhere, false);
    row(65'536, Where::kGpu, false);
    row(65'536, Where::kGpu, true);
  }
}};

}  // namespace
}  // namespace lux::cli
