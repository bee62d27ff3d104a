// Brings a batch to the kernels, and the hash family's table.
#include <bit>

#include "backends/webgpu/hash/launch.hpp"
#include "backends/webgpu/runtime/stage.hpp"
#include "common/host.hpp"

namespace lux::webgpu {
namespace hashes {
namespace {

using math::kDigestBytes;

void hash_windows(Device& device, LuxHash hash, const DeviceBatch& batch) {
  if (hash == LUX_HASH_BLAKE3) return hash_trees(device, batch);
  const Scratch<SavedState> states(device,
                                   batch.layout.longest > kSliceBytes ? batch.bytes.size / kSliceBytes : 0);
  hash_messages(device, hash, batch, states.data());
}

// One message of more than `most` bytes.
void hash_giant(Device& device, LuxHash hash, const LuxBuffer& message, size_t most, uint8_t* digest) {
  const bool tree = hash == LUX_HASH_BLAKE3;
  const size_t step = tree ? std::bit_floor(most) : most / kSliceBytes * kSliceBytes,
               pieces = divide_up(message.size, step);
  const Scratch<uint8_t> carried(device, tree ? pieces * kDigestBytes : sizeof(SavedState));
  run_chunks(device, message.size, step, [&](size_t offset, size_t size, Stage& stage) {
    const ByteRange bytes{stage.input(slice(message, offset, size)), size};
    if (tree)
      return hash_trees(device, subtree_at(bytes, offset, carried.data() + offset / step * kDigestBytes));
    hash_messages(device, hash, {bytes, 0, {nullptr, message.size, 1}, digest},
                  reinterpret_cast<SavedState*>(carried.data()), offset);
  });
  if (tree) join_subtrees(device, carried.data(), pieces, digest);
}

size_t part_bytes(const Device& device, bool resident, uint64_t longest) {
  return std::min(device.most_items(1), resident                      ? SIZE_MAX
                                        : longest <= kLongestStreamed ? kChunkBytes
                                                                      : kPieceBytes);
}

// The offsets, if any, are in host memory.
void hash_in_parts(Device& device, LuxHash hash, const LuxMessages& messages, const LuxBuffer& digests) {
  const size_t most = part_bytes(device, on_device(messages.data), messages.longest);
  std::vector<size_t> ends{0};
  while (ends.back() < messages.count)
    ends.push_back(part_end(MessageLayout::of(messages), ends.back(), most));
  run_chunks(device, ends.size() - 1, 1, [&](size_t index, size_t, Stage& stage) {
    Part part(messages, digests, ends[index], ends[index + 1]);
    if (part.offsets.size != 0 && part.longest > kSliceBytes)  // The long messages may be in other parts.
      part.longest = OffsetSurvey::of(static_cast<const uint64_t*>(part.offsets.data), part.count).longest;
    uint8_t* results = stage.output(part.digests, sizeof(Vector));
    if (part.data.size > most) return hash_giant(device, hash, part.data, most, results);
    hash_windows(device, hash, part.at(stage.input(part.data), stage.input(part.offsets), results));
  });
}

// Offsets in device memory stay there if they are right and the batch fits the bindings.
bool hash_by_device_offsets(Device& device, LuxHash hash, const LuxMessages& messages,
                            const LuxBuffer& digests) {
  const size_t count = messages.count, most = device.most_items(1);
  if (count * kOverhead > most) return false;
  const uint64_t* offsets = window(device, MessageLayout::of(messages).offsets, count + 1);
  const std::optional<OffsetSurvey> survey = survey_offsets(device, offsets, count);
  if (!survey || survey->end - survey->begin > most - count * kOverhead) return false;
  survey->require_valid(messages.data.size);
  const LuxBuffer data = slice(messages.data, survey->begin, survey->end - survey->begin);
  run_chunks(device, 1, 1, [&](size_t, size_t, Stage& stage) {
    hash_windows(device, hash,
                 {{stage.input(data), data.size},
                  survey->begin,
                  {offsets, survey->longest, count},
                  stage.output(digests, sizeof(Vector))});
  });
  return true;
}

void hash_batch(Device& device, LuxHash hash, const LuxMessages* messages, LuxBuffer digests) {
  if (!on_device(messages->offsets)) return hash_in_parts(device, hash, *messages, digests);
  if (hash_by_device_offsets(device, hash, *messages, digests)) return;
  std::vector<uint64_t> offsets(messages->count + 1);
  const LuxBuffer on_host = describe(offsets.data(), messages->offsets.size, LUX_MEMORY_HOST);
  copy(device, on_host, messages->offsets);
  const OffsetSurvey survey = OffsetSurvey::of(offsets.data(), messages->count);
  survey.require_valid(messages->data.size);
  hash_in_parts(device, hash, {messages->data, on_host, survey.longest, messages->count}, digests);
}

// Each part takes as long as its longest thread, at the least.
double hash_seconds(LuxQueue* queue, LuxHash hash, size_t count, uint64_t bytes, uint64_t longest) {
  constexpr uint64_t kBlock = math::Sha256::kBlockBytes;
  const auto parts = static_cast<double>(divide_up(bytes + 1, part_bytes(queue->device, false, longest)));
  const uint64_t serial =
      hash == LUX_HASH_BLAKE3 ? std::min<uint64_t>(longest, 4 * math::blake3::kChunkBytes) : longest;
  const auto all = static_cast<double>(bytes + count * kBlock);
  const double chain = std::min(all, parts * static_cast<double>(serial + kBlock));
  return expected_seconds(*queue, static_cast<double>(bytes + count * kDigestBytes), all / chain,
                          chain * kByteCost[hash], parts);
}

}  // namespace
}  // namespace hashes

extern const LuxHashOps hash_ops{sizeof(LuxHashOps), queue_entry<hashes::hash_batch>, hashes::hash_seconds};

}  // namespace lux::webgpu
