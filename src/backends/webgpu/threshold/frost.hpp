// What the sources of FROST offer each other.
#pragma once

#include <lux/gpu/plugin/threshold.h>

#include "backends/webgpu/runtime/rounds.hpp"

namespace lux::webgpu::secp256k1 {

enum class FrostHash : uint32_t { kMessage, kCommitments, kChallengeSeed };

// Digest i goes to byte i `stride` of `digests`. Both are multiples of 4.
void hash_strings(FrostHash hash, const Messages& strings, void* digests, uint32_t stride);

// Writes each message's challenge as a scalar's bytes. A group commitment starts its item.
void find_challenges(const DeviceItems& group_commitments, const DeviceItems& keys, const Messages& messages,
                     uint8_t* challenges);

void frost_prepare(Device& device, const LuxFrostTask* task);
double frost_prepare_seconds(LuxQueue* queue, const LuxFrostSizes* sizes);

}  // namespace lux::webgpu::secp256k1
