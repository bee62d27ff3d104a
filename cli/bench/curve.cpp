#include "bench/curve.hpp"

#include "bench/case.hpp"

namespace lux::cli {
namespace {

Workload on_host(LuxGPU* gpu, PointCall call, LuxGroup group, size_t count) {
  const auto batch = std::make_shared<PointBatch>(call, group, count);
  return {[=] { check(gpu, batch->operands().run(gpu, call, group, count)); }, [=] { batch->check(); }};
}

Workload on_device(LuxGPU* gpu, PointCall call, LuxGroup group, size_t count) {
  const auto batch = std::make_shared<PointBatch>(call, group, count);
  PointOperands resident = batch->operands();
  const LuxBuffer results = resident.out.data;
  std::vector<Buffer> owners;
  for (LuxBuffer* buffer :
       {&resident.points.data, &resident.addends.data, &resident.scalars.data, &resident.out.data}) {
    *buffer = *owners.emplace_back(upload(gpu, buffer->data, buffer->size));
  }
  return {[=] {
            check(gpu, resident.run(gpu, call, group, count));
            check(gpu, lux_gpu_sync(gpu));
          },
          [=] {
            check(gpu, lux_buffer_copy(gpu, results, *owners.back(), nullptr));
            batch->check();
            check(gpu, lux_buffer_copy(gpu, *owners.back(), results, nullptr));
          }};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](LuxGroup group, std::initializer_list<PointCall> calls) {
    for (const PointCall call : calls) {
      const auto row = [&](size_t count, Where where, bool resident) {
        cases.push_back(
            {op_name(call, group), count, resident ? "general" : "c", static_cast<double>(count), "items",
             where, [=](LuxGPU* gpu) { return (resident ? on_device : on_host)(gpu, call, group, count); }});
      };
      for (const size_t count : kPeerPointCounts) {
        if (count > 1 || call != PointCall::kMulFixed) row(count, Where::kAnywhere, false);
      }
      if (group == LUX_GROUP_BLS12_381_G1) row(size_t{1} << 18, Where::kGpu, false);
      row(size_t{1} << 18, Where::kGpu, true);
    }
  };
  using enum PointCall;
  add(LUX_GROUP_BLS12_381_G1, {kAdd, kMul, kMulFixed, kDecompress, kCheck});
  add(LUX_GROUP_BLS12_381_G2, {kAdd, kMul, kMulFixed, kDecompress, kCheck});
  add(LUX_GROUP_BN254_G1, {kAdd, kMul, kMulFixed});
  add(LUX_GROUP_BN254_G2, {kMul, kMulFixed, kCheck});
}};

}  // namespace
}  // namespace lux::cli
