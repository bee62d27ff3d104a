// FROST's hashes of strings that may be long.
#define LUX_SMALL_CODE

#include "backends/secp256k1_layout.hpp"
#include "backends/unaligned.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/threshold/frost.hpp"
#include "math/threshold/frost_hashes.hpp"

namespace lux::webgpu::secp256k1 {

using namespace math;
using namespace math::secp256k1;

struct HashString {
  using State = sha256::State<uint32_t>;

  Round<State> round;
  DeviceItems group_commitments, keys;
  uint8_t* digests;
  uint32_t stride;
  FrostHash hash;

  frost::Parts parts(uint32_t item) const {
    const ByteSpan string = round.message(item);
    if (hash == FrostHash::kMessage) return frost::message_parts(string);
    if (hash == FrostHash::kCommitments) return frost::commitment_parts(string);
    return frost::seed_parts(frost::span_of(frost::kChallenge), {group_commitments.at(item), kPointBytes},
                             {keys.at(item), kPointBytes}, string);
  }

  void operator()(uint32_t item) const {
    frost::PartsReader reader(parts(item));
    reader.start_at(round.first_block);
    State state = Sha256::initial<uint32_t>();
    if (round.advance(item, state, [&] { return reader.absorb_next(state); }))
      store_aligned<uint32_t>(digests + size_t{item} * stride, Sha256::digest(state));
  }
};

struct ExpandSeed {
  const frost::HashBytes* seeds;
  uint8_t* challenges;

  void operator()(uint32_t item) const {
    const auto seed = load_aligned<frost::HashBytes>(&seeds[item]);
    write_big_endian(challenges + item * kScalarBytes,
                     to_integer(frost::scalar_of_seed<uint32_t>(frost::span_of(frost::kChallenge), seed)));
  }
};

namespace {

void launch_rounds(HashString task, const Messages& strings) {
  strings.in_rounds<HashString::State>(Sha256::kBlockBytes, [&](const auto& round, double cost) {
    task.round = round;
    for_each(strings.stage.device(), strings.count, task, cost);
  });
}

}  // namespace

void hash_strings(FrostHash hash, const Messages& strings, void* digests, uint32_t stride) {
  launch_rounds({{}, {}, {}, static_cast<uint8_t*>(digests), stride, hash}, strings);
}

void find_challenges(const DeviceItems& group_commitments, const DeviceItems& keys, const Messages& messages,
                     uint8_t* challenges) {
  Device& device = messages.stage.device();
  const Scratch<frost::HashBytes> seeds(device, messages.count);
  launch_rounds(
      {{}, group_commitments, keys, bytes_of(seeds.buffer()), kDigestBytes, FrostHash::kChallengeSeed},
      messages);
  for_each(device, messages.count, ExpandSeed{seeds.data(), challenges}, 4 * kBlockCost);
}

}  // namespace lux::webgpu::secp256k1
