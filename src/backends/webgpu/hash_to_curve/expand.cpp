// expand_message_xmd, with one message to a thread.
#define LUX_SMALL_CODE

#include "backends/webgpu/hash_to_curve/steps.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/rounds.hpp"
#include "backends/xmd_thread.hpp"

namespace lux::webgpu {
namespace hash_to_curve {

struct Expand {
  Round<xmd::State> round;
  XmdSuffix suffix;
  xmd::LaterInput later;
  uint32_t digests;  // for each message
  uint8_t* out;

  void operator()(uint32_t item) const {
    const math::ByteSpan message = round.message(item);
    const xmd::SeedInput input{message.data, message.size, suffix};
    xmd::State seed = xmd::first_state();
    uint64_t block = round.first_block;
    const bool ended = round.advance(item, seed, [&]() LUX_INLINE_LAMBDA {
      seed = xmd::compressed(seed, input[block]);
      return ++block < input.blocks();
    });
    if (ended) xmd::write_digests(seed, later, digests, out + size_t{item} * digests * xmd::kDigestBytes);
  }
};

namespace {

// The instructions for a message's digests.
constexpr double kDigestsCost = 8 * kBlockCost;

void expand_messages(Device& device, const LuxExpandTask* task) {
  const LuxItems messages{task->data, task->each, task->each, task->offsets, nullptr};
  const XmdSuffix suffix(*task);
  const xmd::LaterInput later(suffix);
  const uint32_t digests = task->integers * LUX_MAP_INTEGER_BYTES / xmd::kDigestBytes;
  const size_t out_bytes = digests * xmd::kDigestBytes;
  const std::vector<size_t> ends = chunk_ends(device, task->count, {messages}, {}, {task->count});
  run_chunks(device, ends.size() - 1, 1, [&](size_t index, size_t, Stage& stage) {
    const size_t first = ends[index], count = ends[index + 1] - first;
    uint8_t* out = stage.output(slice(task->out, first * out_bytes, count * out_bytes));
    Messages{stage, messages, first, count}.in_rounds<xmd::State>(
        xmd::kBlockBytes, [&](const Round<xmd::State>& round, double cost) {
          for_each(device, count, Expand{round, suffix, later, digests, out}, cost + kDigestsCost);
        });
  });
}

double expand_seconds(LuxQueue* queue, size_t count, size_t bytes, size_t longest) {
  return expected_seconds(*queue, 0, static_cast<double>(count), kDigestsCost) +
         hashing_seconds(*queue, bytes, longest);
}

}  // namespace
}  // namespace hash_to_curve

extern const LuxHashToCurveOps hash_to_curve_ops{
    .size = sizeof(LuxHashToCurveOps),
    .expand = queue_entry<hash_to_curve::expand_messages>,
    .map = queue_entry<hash_to_curve::map_to_points>,
    .expand_seconds = hash_to_curve::expand_seconds,
    .map_seconds = hash_to_curve::map_seconds,
};

}  // namespace lux::webgpu
