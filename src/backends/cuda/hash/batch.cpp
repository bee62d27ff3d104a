// Brings a batch to the kernels, and the hash family's table.
#include <cmath>
#include <numeric>

#include "backends/cuda/hash/launch.hpp"
#include "backends/cuda/runtime/pipeline.hpp"
#include "math/hash/blake3.hpp"
#include "math/hash/keccak.hpp"

namespace lux::cuda {
namespace {

using namespace hashing;
using math::kDigestBytes;

static_assert(kChunkBytes + kLongestStreamed + 1024 <= Slot::kBytes);

void launch(Device& device, cudaStream_t stream, LuxHash hash, const DeviceBatch& batch) {
  const bool trees = hash == LUX_HASH_BLAKE3 && batch.layout.longest > math::blake3::kChunkBytes;
  if (trees) hash_trees(device, stream, batch);
  if (!trees || batch.layout.offsets != nullptr) hash_messages(stream, hash, batch);
}

LuxBuffer device_range(const Scratch<uint8_t>& scratch, size_t size) {
  return describe(scratch.data(), size, LUX_MEMORY_DEVICE);
}

// Runs write(address), which queues kernels, so that what they leave there reaches `digests`.
template <class Write>
void deliver(LuxQueue& queue, const LuxBuffer& digests, const Write& write) {
  if (on_device(digests)) return write(bytes_of(digests));
  const Scratch<uint8_t> room(queue.device, queue.stream, digests.size);
  write(room.data());
  copy(queue, digests, device_range(room, digests.size));
}

Scratch<uint8_t> upload(LuxQueue& queue, const LuxBuffer& range) {
  Scratch<uint8_t> room(queue.device, queue.stream, range.size);
  if (range.size != 0) copy(queue, device_range(room, range.size), range);
  return room;
}

void hash_resident(LuxQueue& queue, LuxHash hash, const LuxMessages& messages, const LuxBuffer& digests) {
  DeviceBatch all{{bytes_of(messages.data), messages.data.size}, 0, MessageLayout::of(messages), nullptr};
  if (all.layout.offsets != nullptr) {
    const OffsetSurvey survey =
        survey_offsets(queue.device, queue.stream, all.layout.offsets, messages.count);
    survey.require_valid(messages.data.size);
    all.bytes = {all.bytes.data + survey.begin, survey.end - survey.begin};
    all.layout.longest = survey.longest;
    all.origin = survey.begin;
    if (survey.uniform(messages.count)) all.layout.offsets = nullptr, all.origin = 0;
  }
  const size_t step = on_device(digests) ? messages.count : kPieceBytes / kDigestBytes;
  for (size_t begin = 0; begin < messages.count; begin += step) {
    DeviceBatch batch = all;
    batch.layout.count = std::min(step, messages.count - begin);
    if (all.layout.offsets != nullptr) {
      batch.layout.offsets += begin;
    } else {
      batch.bytes = {all.message(begin), batch.layout.count * all.layout.longest};
    }
    deliver(queue, slice(digests, begin * kDigestBytes, batch.layout.count * kDigestBytes),
            [&](uint8_t* results) {
              batch.digests = results;
              launch(queue.device, queue.stream, hash, batch);
            });
  }
}

void hash_streamed(LuxQueue& queue, LuxHash hash, const LuxMessages& messages, const LuxBuffer& digests) {
  // The first and last chunks overlap with nothing, and each costs driver calls: a geometric mean balances
  // that.
  constexpr double kBalanceBytes = 32 << 10;
  constexpr size_t kLeastChunkBytes = size_t{256} << 10;
  const MessageLayout layout = MessageLayout::of(messages);
  const uint64_t weight = layout.weight(layout.count, kOverhead);
  const auto balanced = static_cast<size_t>(std::sqrt(static_cast<double>(weight) * kBalanceBytes));
  const size_t step = std::clamp(balanced, kLeastChunkBytes, kChunkBytes);
  run_chunks(queue, false, divide_up(weight, step), [&](size_t chunk, Stage& stage) {
    const Part part(messages, digests, layout.reaching(chunk * step, kOverhead),
                    layout.reaching((chunk + 1) * step, kOverhead));
    if (part.count == 0) return;
    const uint8_t *data = stage.input(part.data), *offsets = stage.input(part.offsets);
    launch(stage.device(), stage.stream(), hash, part.at(data, offsets, stage.direct_output(part.digests)));
  });
}

// One message that is longer than a piece.
void hash_giant(LuxQueue& queue, LuxHash hash, const LuxBuffer& message, uint8_t* digest) {
  constexpr size_t kAnyBlock = std::lcm(math::Keccak256::kBlockBytes, math::Sha256::kBlockBytes);
  const bool tree = hash == LUX_HASH_BLAKE3;
  const size_t step = tree ? kPieceBytes : kPieceBytes / kAnyBlock * kAnyBlock,
               pieces = divide_up(message.size, step);
  const Scratch<uint8_t> carried(queue.device, queue.stream, tree ? pieces * kDigestBytes : kStateBytes);
  for (size_t piece = 0; piece < pieces; ++piece) {
    const size_t offset = piece * step, size = std::min(step, message.size - offset);
    const Scratch<uint8_t> data = upload(queue, slice(message, offset, size));
    if (tree) {
      launch(queue.device, queue.stream, hash,
             subtree_at({data.data(), size}, offset, carried.data() + piece * kDigestBytes));
    } else {
      hash_part(queue.stream, hash, {data.data(), size}, offset, message.size, carried.data(), digest);
    }
  }
  if (tree) join_subtrees(queue.stream, carried.data(), pieces, digest);
}

void hash_in_pieces(LuxQueue& queue, LuxHash hash, const LuxMessages& messages, const LuxBuffer& digests) {
  const MessageLayout layout = MessageLayout::of(messages);
  for (size_t begin = 0, end = 0; begin < layout.count; begin = end) {
    end = part_end(layout, begin, kPieceBytes);
    const Part part(messages, digests, begin, end);
    deliver(queue, part.digests, [&](uint8_t* results) {
      if (part.data.size > kPieceBytes) return hash_giant(queue, hash, part.data, results);
      const Scratch<uint8_t> data = upload(queue, part.data), offsets = upload(queue, part.offsets);
      launch(queue.device, queue.stream, hash, part.at(data.data(), offsets.data(), results));
    });
  }
  synchronize(queue.stream);
  trim_cache(queue.device);
}

void hash_batch(LuxQueue& queue, LuxHash hash, const LuxMessages* messages, LuxBuffer digests) {
  if (all_on_device({messages->data, messages->offsets}))
    return hash_resident(queue, hash, *messages, digests);
  (messages->longest <= kLongestStreamed ? hash_streamed : hash_in_pieces)(queue, hash, *messages, digests);
}

// The constants are those of an H100 on PCIe 5. The copies take longer than the kernels, except for the one
// thread of a long message.
double hash_seconds(LuxQueue*, LuxHash hash, size_t count, uint64_t bytes, uint64_t longest) {
  constexpr double kLatency = 27e-6, kFanOut = 120e-6;
  constexpr double kLoneRate = 7e9, kThreadRate = 5e9, kBusRate = 36e9;  // bytes a second
  constexpr double kSerialSecondsPerByte[] = {36e-9, 12e-9, 27e-9};      // by LuxHash
  const auto moved = static_cast<double>(bytes + count * kDigestBytes);
  const double shared_rate = std::min(kBusRate, kThreadRate * static_cast<double>(thread_count()));
  const uint64_t serial =
      hash == LUX_HASH_BLAKE3 ? std::min<uint64_t>(longest, 4 * math::blake3::kChunkBytes) : longest;
  const double rounds = longest <= kLongestStreamed ? 1 : std::ceil(moved / kPieceBytes);
  return kLatency + std::min(moved / kLoneRate, kFanOut + moved / shared_rate) +
         rounds * static_cast<double>(serial) * kSerialSecondsPerByte[hash];
}

}  // namespace

extern const LuxHashOps hash_ops{sizeof(LuxHashOps), queue_entry<hash_batch>, hash_seconds};

}  // namespace lux::cuda
