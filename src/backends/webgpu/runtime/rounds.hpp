// Hashes that take a whole message in one thread, cut into launches of a few blocks each. So no watchdog
// stops a long message, and it need not fit a binding.
#pragma once

#include "backends/webgpu/runtime/items.hpp"

namespace lux::webgpu {

inline constexpr uint32_t kRoundBlocks = 256;
// The most bytes that a hash adds around its message, padding included.
inline constexpr size_t kMostFraming = 512;
// The instructions for one block of SHA-2 or Keccak.
inline constexpr double kBlockCost = 6e3;

// One launch, as a member of its Task.
template <class State>
struct Round {
  struct Saved {
    State state;
    uint32_t unfinished;
  };

  DeviceItems strings;
  uint64_t absent_bytes;  // before those that `strings` has of its one message
  uint64_t first_block;
  Saved* saved;  // NULL if this round is the only one

  // Only the bytes in this round's blocks may be read.
  LUX_INLINE math::ByteSpan message(uint32_t item) const {
    const math::ByteSpan present = strings[item];
    return {present.data - absent_bytes, present.size};
  }

  // `state` starts as the initial one. absorb() takes the next block from `first_block` on, and says whether
  // another follows. This says whether the hash ended in this round.
  template <class Absorb>
  LUX_INLINE bool advance(uint32_t item, State& state, const Absorb& absorb) const {
    if (first_block != 0) {
      if (saved[item].unfinished == 0) return false;
      state = saved[item].state;
    }
    bool more = true;
    LUX_NO_UNROLL
    for (uint32_t block = 0; more && block < kRoundBlocks; ++block) more = absorb();
    if (saved != nullptr) saved[item] = {state, more};
    return !more;
  }
};

// The messages of a chunk, still to be staged. Several of them together fit a binding.
struct Messages {
  Stage& stage;
  const LuxItems& items;
  size_t first, count;

  size_t longest() const {
    if (items.offsets == nullptr) return items.size;
    size_t most = 0;
    for (size_t i = first; i < first + count; ++i) most = std::max(most, bytes_between(items, i, i + 1));
    return most;
  }

  // Calls launch(round, cost) for each round of a hash with blocks of `block_bytes`.
  template <class State, class Launch>
  void in_rounds(size_t block_bytes, const Launch& launch) const {
    const size_t size = longest(), step = kRoundBlocks * block_bytes,
                 rounds = divide_up(size + kMostFraming, step);
    const size_t mean_blocks = bytes_between(items, first, first + count) / count / block_bytes + 2;
    const double cost = kBlockCost * static_cast<double>(std::min<size_t>(mean_blocks, kRoundBlocks));
    const Scratch<typename Round<State>::Saved> saved(stage.device(), rounds > 1 ? count : 0);
    const auto run = [&](const Round<State>& round, size_t index) {
      if (index != 0)
        stage.device().flush();  // One thread makes a round long, however little it costs in all.
      launch(round, cost);
    };
    if (count > 1 || rounds == 1 || items.pointers != nullptr) {
      const DeviceItems strings = stage_input(stage, items, first, count);
      for (size_t i = 0; i < rounds; ++i) run({strings, 0, i * kRoundBlocks, saved.data()}, i);
      return;
    }
    const size_t start = items.offsets != nullptr ? items.offsets[first] : first * items.stride;
    for (size_t i = 0; i < rounds; ++i) {
      const size_t begin = i != 0 ? i * step - kMostFraming : 0, end = std::min((i + 1) * step, size);
      Stage part(stage.device());
      const DeviceItems string{part.input(slice(items.data, start + begin, end - begin)), nullptr, size, 0};
      run({string, begin, i * kRoundBlocks, saved.data()}, i);
    }
  }
};

// As run_claims(), but the chunk has neither messages nor commitments.
inline void run_claims_in_rounds(Device& device, const LuxClaims& claims, const ItemPlan& plan,
                                 const std::function<void(const DeviceClaims&, const Messages&)>& body) {
  const LuxItems verdicts = dense_items(claims.verdicts, claims.count);
  const std::vector<size_t> ends =
      chunk_ends(device, claims.count, {claims.keys, claims.messages, claims.signatures}, {verdicts}, plan);
  run_chunks(device, ends.size() - 1, 1, [&](size_t index, size_t, Stage& stage) {
    const size_t first = ends[index], count = ends[index + 1] - first;
    const ItemChunk chunk = stage_items(
        stage, first, count, {claims.keys, claims.signatures, shared_item(claims.context)}, {verdicts});
    body({count, chunk.inputs[0], {}, chunk.inputs[1], {}, chunk.inputs[2][0], chunk.outputs[0]},
         {stage, claims.messages, first, count});
  });
}

// For AUTO: what hashing adds to a call, for messages of `bytes` in all.
inline double hashing_seconds(const LuxQueue& queue, uint64_t bytes, uint64_t longest) {
  constexpr double kByteCost = kBlockCost / 128;
  if (longest == 0) return 0;
  const auto all = static_cast<double>(bytes), most = static_cast<double>(longest);
  const double chunks = static_cast<double>(divide_up(bytes, std::max<uint64_t>(longest, kChunkBytes)));
  return chunks * (expected_seconds(queue, all / chunks, all / chunks / most, kByteCost * most) -
                   expected_seconds(queue, 0, 0, 0));
}

}  // namespace lux::webgpu
