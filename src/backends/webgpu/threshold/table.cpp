#define LUX_SMALL_CODE

#include "backends/cggmp21_share.hpp"
#include "backends/frost_checks.hpp"
#include "backends/webgpu/signature/step.hpp"
#include "backends/webgpu/threshold/frost.hpp"

namespace lux::webgpu {
namespace secp256k1 {

struct AggregateShares {
  ItemChunk chunk;

  void operator()(uint32_t i) const {
    frost::aggregate<uint32_t>(chunk.inputs[0].at(i), chunk.inputs[1][i],
                               chunk.outputs[0] + size_t{i} * LUX_FROST_SIGNATURE_BYTES);
  }
};

// The secrets stay in registers.
struct SignCggmp21 {
  ItemChunk chunk;

  void operator()(uint32_t i) const {
    chunk.outputs[1][i] = cggmp21::sign<uint32_t>(chunk.inputs[0].at(i), chunk.inputs[1].at(i),
                                                  chunk.inputs[2].at(i), chunk.outputs[0] + i * kScalarBytes);
  }
};

namespace {

void check(Device& device, const DeviceClaims& chunk) {
  launch_step(device, frost::CheckStep<DeviceClaims, true>(chunk), chunk.count);
}

void frost_verify(Device& device, const LuxClaims* claims) {
  if (claims->commitments.size != 0)
    return run_claims(device, *claims, kPlan,
                      [&](const DeviceClaims& chunk, Stage&) { check(device, chunk); });
  run_claims_in_rounds(device, *claims, kPlan, [&](DeviceClaims chunk, const Messages& messages) {
    const Scratch<uint8_t> challenges(device, chunk.count * kScalarBytes);
    find_challenges(chunk.signatures, chunk.keys, messages, challenges.data());
    chunk.messages = {challenges.data(), nullptr, kScalarBytes, kScalarBytes};
    check(device, chunk);
  });
}

double frost_verify_seconds(LuxQueue* queue, const LuxClaims* claims) {
  const auto items = static_cast<double>(claims->count);
  const auto each =
      static_cast<double>(claims->keys.size + claims->signatures.size + claims->commitments.size);
  return expected_seconds(*queue, items * each, items, 1.1 * kStepCost, 3) +
         hashing_seconds(*queue, bytes_between(claims->messages, 0, claims->count), claims->messages.size);
}

void frost_aggregate(Device& device, LuxBuffer group_commitments, const LuxItems* shares, size_t count,
                     LuxBuffer signatures) {
  const double cost =
      500 + 5 * static_cast<double>(bytes_between(*shares, 0, count)) / static_cast<double>(count);
  run_items(device, count, {dense_items(group_commitments, count), *shares}, {dense_items(signatures, count)},
            kPlan, [&](const ItemChunk& chunk, Stage&) {
              for_each(device, chunk.count, AggregateShares{chunk}, cost);
            });
}

void cggmp21_sign(Device& device, const LuxCggmp21Task* task) {
  run_items(device, task->count, {task->secrets, task->digests, task->r_x},
            {task->shares, dense_items(task->faults, task->count)}, {.items = kPlan.items, .secret = true},
            [&](const ItemChunk& chunk, Stage&) { for_each(device, chunk.count, SignCggmp21{chunk}, 3e3); });
}

}  // namespace
}  // namespace secp256k1

extern const LuxThresholdOps threshold_ops{
    .size = sizeof(LuxThresholdOps),
    .frost = {queue_entry<secp256k1::frost_verify>, secp256k1::frost_verify_seconds},
    .frost_prepare = queue_entry<secp256k1::frost_prepare>,
    .frost_prepare_seconds = secp256k1::frost_prepare_seconds,
    .frost_aggregate = queue_entry<secp256k1::frost_aggregate>,
    .cggmp21_sign = queue_entry<secp256k1::cggmp21_sign>,
};

}  // namespace lux::webgpu
