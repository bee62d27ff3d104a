#include "backends/cuda/pairing/layout.hpp"
#include "backends/cuda/runtime/pipeline.hpp"

namespace lux::cuda {
namespace {

void products(LuxQueue& queue, const LuxPairingTask* task) {
  const size_t count = task->count;
  const size_t value_bytes = task->curve == LUX_CURVE_BN254 ? LUX_BN254_GT_BYTES : LUX_BLS12_381_GT_BYTES;
  PairingWork work{TeamLayout(queue.device, task->offsets[count]),
                   static_cast<uint32_t>(count),
                   task->offsets,
                   bytes_of(task->g1),
                   bytes_of(task->g2),
                   nullptr,
                   nullptr,
                   nullptr,
                   nullptr};
  uint32_t most_partials = 0;
  for (uint32_t i = 0; i < count; ++i) most_partials = std::max(most_partials, work.partials_of(i));

  const auto on_host = [](const void* data, size_t size) {
    return describe(data, data != nullptr ? size : 0, LUX_MEMORY_HOST);
  };
  run_chunks(queue, false, 1, [&](size_t, Stage& stage) {
    const Scratch<uint8_t> partials(queue.device, stage.stream(),
                                    (work.layout.teams() + count) * value_bytes);
    work.partials = partials.data();
    work.offsets = reinterpret_cast<const uint32_t*>(
        stage.input(on_host(task->offsets, (count + 1) * sizeof(uint32_t))));
    if (task->factor != nullptr) work.factor = stage.input(on_host(task->factor, value_bytes));
    work.values = stage.output(on_host(task->values, count * value_bytes));
    work.verdicts = stage.output(on_host(task->verdicts, count));
    with_pairing(task->curve, [&]<class Pairing>(Pairing) {
      launch_products<Pairing>(work, most_partials, stage.stream());
    });
  });
}

// As measured on an H100.
double seconds(LuxQueue* queue, LuxCurve curve, size_t pairs, size_t products) {
  constexpr double kLatency = 100e-6, kProductOnOneThread = 1.2e-6, kProductOnOneSm = 7e-9;
  const PairingCosts costs = PairingCosts::of(curve);
  const double sextic = costs.squarings + costs.final_exponent;
  const double chain = costs.lines + (costs.times_lines + sextic) / kMostPairsInTeam;
  const double all =
      (costs.lines + costs.times_lines) * static_cast<double>(pairs) + sextic * static_cast<double>(products);
  return kLatency +
         costs.product_size * (kProductOnOneThread * chain +
                               kProductOnOneSm * all / queue->device.properties().multiProcessorCount);
}

}  // namespace

extern constinit const LuxPairingOps pairing_ops{
    .size = sizeof(LuxPairingOps),
    .products = queue_entry<products>,
    .seconds = seconds,
};

}  // namespace lux::cuda
