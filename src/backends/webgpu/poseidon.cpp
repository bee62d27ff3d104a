// Poseidon2 with one chain or path to a thread.
#include "backends/poseidon_layout.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu {
namespace poseidon2 {

using namespace poseidon;

using Table = Constants<uint32_t>;
using Integer = Table::F::Integer;

// The instructions of one compression.
constexpr double kCost = 100e3;
constexpr size_t kAlignment = 16;

// Takes each chain on by `length` elements. They lie in rows, from position `first` on.
struct HashChains {
  static constexpr uint32_t kThreads = 128, kMostLength = 256;

  const uint8_t* starts;  // each chain so far; NULL if its row starts it
  const uint8_t* rows;
  uint32_t row, held, first, length;
  const Table* table;
  uint32_t padding_depth;
  uint8_t* out;

  void operator()(uint32_t item) const {
    const uint32_t started = starts != nullptr ? 1 : 0;
    const auto element = [&](size_t, uint32_t step) {
      if (step < started) return load_aligned<Integer>(starts + item * kElementBytes);
      const uint32_t position = first + step - started, index = item * row + position;
      if (position >= row || index >= held) return load_aligned<Integer>(&table->zero_roots[padding_depth]);
      return load_aligned<Integer>(rows + index * kElementBytes);
    };
    store_aligned(out + item * kElementBytes,
                  hash_chains<1>(started + length, element, aligned_for<void>(table)->keys)[0]);
  }
};

struct VerifyPaths {
  static constexpr uint32_t kThreads = 128;

  Claims claims;
  const Table* table;
  uint8_t* verdicts;

  void operator()(uint32_t item) const {
    const auto read = [](const void* at) { return load_aligned<Integer>(at); };
    verdicts[item] = verdict_on(claims, item, read, aligned_for<void>(table)->keys);
  }
};

// One element of a path to a thread, if it is a root of zeros or among the `held` nodes from `first` on.
struct CopyPaths {
  const uint8_t* nodes;
  uint64_t first, held;
  MerkleLevels levels;
  const Table* table;
  const uint64_t* indices;
  uint8_t* paths;

  void operator()(uint32_t element) const {
    const uint32_t level = element % levels.depth();
    const uint64_t place = sibling_place(levels, indices[element / levels.depth()], level);
    uint8_t* to = paths + element * kElementBytes;
    if (place == kAmongZeros) return store_aligned(to, load_aligned<Integer>(&table->zero_roots[level]));
    if (place - first < held)
      store_aligned(to, load_aligned<Integer>(nodes + (place - first) * kElementBytes));
  }
};

namespace {

struct DeviceTable {
  explicit DeviceTable(Device& device)
      : table(static_cast<const Table*>(upload_table(device, &constants(), sizeof(Table)))) {}

  const Table* table;
};

LuxBuffer elements(const LuxBuffer& array, size_t first, size_t count) {
  return slice(array, first * kElementBytes, count * kElementBytes);
}

// The items of a chunk, if each moves `bytes`. Long ones pass the usual size, since few would leave the
// device idle.
size_t chunk_items(const Device& device, bool resident, size_t bytes) {
  constexpr size_t kFewest = 16384;
  const size_t most = std::max<size_t>(device.most_items(bytes), 1);
  return resident ? most
                  : std::min(most, std::clamp(8 * kChunkBytes / bytes, size_t{1},
                                              std::max(kChunkBytes / bytes, kFewest)));
}

// A launch reads one array: a column, or the rows, or a span of one row that is longer than a binding.
void hash_chunk(const LuxChains& all, size_t first, size_t count, Stage& stage) {
  Device& device = stage.device();
  const bool columns = all.array_count > 1;
  const Scratch<uint8_t> carried(
      device, all.rate > (columns ? 2 : HashChains::kMostLength) ? count * kElementBytes : 0);
  uint8_t* out = stage.output(elements(all.out, first, count), kAlignment);
  HashChains task{};
  task.table = device.shared<DeviceTable>().table;
  task.padding_depth = all.padding_depth;
  if (columns) task.starts = stage.input(elements(all.arrays[0], first, count), kAlignment);
  const size_t span = columns ? 1 : device.most_items(kElementBytes);
  for (size_t begin = columns ? 1 : 0; begin < all.rate; begin += span) {
    const LuxBuffer& array = all.arrays[columns ? begin : 0];
    const size_t end = std::min(all.rate, begin + span), offset = first * all.row + (columns ? 0 : begin);
    Stage part(device);
    task.row = std::min(all.row, end - begin);
    task.held = std::min(count * task.row, array.size / kElementBytes - offset);
    task.rows = part.input(elements(array, offset, task.held), kAlignment);
    for (size_t at = begin; at < end; at += HashChains::kMostLength) {
      task.first = at - begin;
      task.length = std::min<size_t>(end - at, HashChains::kMostLength);
      task.out = at + task.length == all.rate ? out : carried.data();
      for_each(device, count, task, kCost * task.length);
      if (task.length == HashChains::kMostLength) device.flush();  // It is long, however few the chains are.
      task.starts = carried.data();
    }
  }
}

void hash(Device& device, const LuxChains* all) {
  const bool resident =
      on_device(all->out) && std::all_of(all->arrays, all->arrays + all->array_count, on_device);
  run_chunks(device, all->count,
             chunk_items(device, resident, (all->array_count * all->row + 1) * kElementBytes),
             [&](size_t first, size_t count, Stage& stage) { hash_chunk(*all, first, count, stage); });
}

void verify(Device& device, const LuxPathClaims* all) {
  const size_t most = chunk_items(device, on_device(all->paths), (all->depth + 2) * kElementBytes);
  run_chunks(device, all->count, most, [&](size_t first, size_t count, Stage& stage) {
    const Claims claims(*all, first, count,
                        [&](const LuxBuffer& range) { return stage.input(range, kAlignment); });
    const VerifyPaths task{claims, device.shared<DeviceTable>().table,
                           stage.output(slice(all->verdicts, first, count))};
    for_each(device, count, task, kCost * (all->depth + 1));
  });
}

void paths(Device& device, LuxBuffer tree, size_t leaf_count, uint32_t depth, LuxBuffer indices, size_t count,
           LuxBuffer out) {
  const MerkleLevels levels(leaf_count, depth);
  if (!on_device(tree)) {
    return copy_paths(bytes_of(tree), levels, bytes_of(indices), count, out,
                      [&](LuxBuffer to, LuxBuffer from) { copy(device, to, from); });
  }
  run_chunks(device, count, chunk_items(device, on_device(out), depth * kElementBytes),
             [&](size_t first, size_t size, Stage& stage) {
               const auto* wanted = reinterpret_cast<const uint64_t*>(
                   stage.input(slice(indices, first * sizeof(uint64_t), size * sizeof(uint64_t))));
               uint8_t* to = stage.output(elements(out, first * depth, size * depth), kAlignment);
               run_chunks(device, levels.nodes(), device.most_items(kElementBytes),
                          [&](size_t node, size_t held, Stage& part) {
                            const uint8_t* nodes = part.input(elements(tree, node, held), kAlignment);
                            for_each(device, size * depth,
                                     CopyPaths{nodes, node, held, levels, device.shared<DeviceTable>().table,
                                               wanted, to},
                                     100);
                          });
             });
}

double seconds(LuxQueue* queue, size_t count, size_t length) {
  return expected_seconds(*queue, static_cast<double>(count * (length + 2) * kElementBytes),
                          static_cast<double>(count), kCost * static_cast<double>(length));
}

}  // namespace
}  // namespace poseidon2

extern const LuxPoseidonOps poseidon_ops{
    .size = sizeof(LuxPoseidonOps),
    .piece_depth = 23,  // Its levels then fit a buffer of any adapter.
    .hash = queue_entry<poseidon2::hash>,
    .paths = queue_entry<poseidon2::paths>,
    .verify = queue_entry<poseidon2::verify>,
    .seconds = poseidon2::seconds,
};

}  // namespace lux::webgpu
