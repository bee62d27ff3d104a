#include "backends/cuda/runtime/items.hpp"

namespace lux::cuda {

void run_items(LuxQueue& queue, size_t count, ItemOperands inputs, ItemOperands outputs, const ItemPlan& plan,
               const std::function<void(const ItemChunk&, Stage&)>& body) {
  const auto is_resident = [](const LuxItems& items) {
    return !strings_on_host(items) && items.offsets == nullptr;
  };
  const bool resident = std::ranges::all_of(inputs, is_resident) && std::ranges::all_of(outputs, is_resident);
  const bool uploads = std::ranges::any_of(
      inputs, [](const LuxItems& items) { return strings_on_host(items) && !is_shared(items); });
  const std::vector<size_t> ends =
      chunk_ends(count, uploads ? plan.host_items : plan.resident_items, inputs, outputs, kChunkBytes);
  const auto run = [&](size_t index, Stage& stage) {
    if (plan.secret) stage.hold_secrets();
    body(stage_items(stage, ends[index], ends[index + 1] - ends[index], inputs, outputs), stage);
  };
  run_chunks(queue, resident, ends.size() - 1, run, uploads ? plan.threads : 1);
}

void run_claims(LuxQueue& queue, const LuxClaims& claims, const ItemPlan& plan,
                const std::function<void(const DeviceClaims&, Stage&)>& body) {
  with_claim_operands<Stage>(claims, body, [&](ItemOperands inputs, ItemOperands outputs, const auto& each) {
    run_items(queue, claims.count, inputs, outputs, plan, each);
  });
}

}  // namespace lux::cuda
