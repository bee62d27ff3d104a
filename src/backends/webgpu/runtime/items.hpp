// Runs a batch of byte strings in chunks, whatever their memory and layout.
#pragma once

#include "backends/item_chunks.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu {

struct ItemPlan {
  // The most items of a chunk. One also ends where its copies would pass `copied_bytes`, or an operand a
  // binding.
  size_t items;
  size_t copied_bytes = kChunkBytes;
  // Wipes the copies of the strings.
  bool secret = false;
};

inline std::vector<size_t> chunk_ends(const Device& device, size_t count, ItemOperands inputs,
                                      ItemOperands outputs, const ItemPlan& plan) {
  const size_t reach = device.most_items(1);
  return lux::chunk_ends(count, std::min(plan.items, reach / sizeof(uint64_t) - 1), inputs, outputs,
                         plan.copied_bytes, reach);
}

// As run_chunks(). Each output has one length and is not shared.
inline void run_items(Device& device, size_t count, ItemOperands inputs, ItemOperands outputs,
                      const ItemPlan& plan, const std::function<void(const ItemChunk&, Stage&)>& body) {
  const std::vector<size_t> ends = chunk_ends(device, count, inputs, outputs, plan);
  run_chunks(device, ends.size() - 1, 1, [&](size_t index, size_t, Stage& stage) {
    if (plan.secret) stage.hold_secrets();
    body(stage_items(stage, ends[index], ends[index + 1] - ends[index], inputs, outputs), stage);
  });
}

inline void run_claims(Device& device, const LuxClaims& claims, const ItemPlan& plan,
                       const std::function<void(const DeviceClaims&, Stage&)>& body) {
  with_claim_operands<Stage>(claims, body, [&](ItemOperands inputs, ItemOperands outputs, const auto& each) {
    run_items(device, claims.count, inputs, outputs, plan, each);
  });
}

}  // namespace lux::webgpu
