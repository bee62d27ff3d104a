// BLAKE3. One kernel hashes all chunks, and one for each further level joins runs of values.
#include "backends/webgpu/hash/launch.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::hashes {

using Value = TreeValue<uint32_t>;

constexpr uint32_t kLeafBytes = math::blake3::kChunkBytes;

// A batch's trees. Each level has an array of values, whose slots follow from the messages' places alone.
struct Forest {
  DeviceBatch batch;

  static uint32_t nodes(uint64_t length, unsigned level) {
    return nodes_at((std::max(static_cast<uint32_t>(length), 1U) - 1) / kLeafBytes + 1, level);
  }
  uint32_t nodes_of(uint32_t tree, unsigned level) const { return nodes(batch.layout.length(tree), level); }

  // Whether each tree gets as many slots as the largest. Otherwise a spare one for each covers the rounding.
  bool is_even(unsigned level) const {
    return batch.layout.offsets == nullptr || nodes(batch.layout.longest, level) == 1;
  }
  static uint32_t slot_at(uint64_t byte, uint32_t tree, unsigned level) {
    return static_cast<uint32_t>(byte) / kLeafBytes / (1U << kFanInBits * level) + tree;
  }

  uint32_t first_slot(uint32_t tree, unsigned level) const {
    if (is_even(level)) return tree * nodes(batch.layout.longest, level);
    return slot_at(batch.layout.offsets[tree] - batch.origin, tree, level);
  }

  uint32_t owner(uint32_t slot, unsigned level) const {
    if (is_even(level)) return slot / nodes(batch.layout.longest, level);
    return owner_of(slot, batch.layout.count, [&](uint32_t tree) { return first_slot(tree, level); });
  }

  size_t slots(unsigned level) const {
    const auto count = static_cast<uint32_t>(batch.layout.count);
    return is_even(level) ? first_slot(count, level) : slot_at(batch.bytes.size, count, level);
  }
};

struct HashChunks {
  static constexpr uint32_t kThreads = 128;

  Forest forest;
  const uint32_t* order;  // only if each message is one chunk
  Value* values;

  void operator()(uint32_t item) const {
    const uint32_t slot = order != nullptr ? order[item] : item;
    const DeviceBatch& batch = forest.batch;
    const uint32_t tree = forest.owner(slot, 0), chunks = forest.nodes_of(tree, 0);
    const uint32_t chunk = slot - forest.first_slot(tree, 0), offset = chunk * kLeafBytes;
    if (chunk >= chunks) return;
    const uint32_t length = std::min(static_cast<uint32_t>(batch.layout.length(tree)) - offset, kLeafBytes);
    const math::Piece piece{length, batch.first_chunk + chunk, false, chunks == 1 && batch.root};
    const Value value{digest_of<math::Blake3, int32_t>(Reader{}, batch.message(tree) + offset, piece)};
    if (chunks == 1) return store_aligned(batch.digest(tree), value);
    values[slot] = value;
  }
};

struct JoinLevel {
  Forest forest;
  Value *below, *values;
  uint32_t level;

  void operator()(uint32_t slot) const {
    const uint32_t tree = forest.owner(slot, level), children = forest.nodes_of(tree, level - 1);
    const uint32_t first = (slot - forest.first_slot(tree, level)) * kFanIn;
    if (first >= children || children == 1) return;
    const bool top = children <= kFanIn;
    const Value value = join(below + forest.first_slot(tree, level - 1) + first,
                             std::min(children - first, kFanIn), top && forest.batch.root);
    if (top) return store_aligned(forest.batch.digest(tree), value);
    values[slot] = value;
  }
};

namespace {

// Overwrites the values of the chunks.
void join_levels(Device& device, const Forest& forest, Value* chunks) {
  const uint64_t longest = forest.batch.layout.longest;
  const Scratch<Value> odd(device, Forest::nodes(longest, 1) > 1 ? forest.slots(1) : 0);
  Value *below = chunks, *values = odd.data();
  for (uint32_t level = 1; Forest::nodes(longest, level - 1) > 1; ++level) {
    for_each(device, forest.slots(level), JoinLevel{forest, below, values, level},
             kByteCost[LUX_HASH_BLAKE3] * kLeafBytes);
    std::swap(below, values);
  }
}

}  // namespace

void hash_trees(Device& device, const DeviceBatch& batch) {
  const Forest forest{batch};
  const bool has_trees = batch.layout.longest > kLeafBytes;
  const Scratch<Value> chunks(device, has_trees ? forest.slots(0) : 0);
  const Scratch<uint32_t> order = order_by_size(device, has_trees ? MessageLayout{} : batch.layout);
  const auto bytes =
      static_cast<double>(std::clamp<uint64_t>(batch.layout.longest, math::Blake3::kBlockBytes, kLeafBytes));
  for_each(device, forest.slots(0), HashChunks{forest, order.data(), chunks.data()},
           kByteCost[LUX_HASH_BLAKE3] * bytes);
  join_levels(device, forest, chunks.data());
}

// Subtrees are joined as chunks are.
void join_subtrees(Device& device, uint8_t* values, size_t count, uint8_t* digest) {
  join_levels(device, {{{}, 0, {nullptr, count * kLeafBytes, 1}, digest}}, reinterpret_cast<Value*>(values));
}

}  // namespace lux::webgpu::hashes
