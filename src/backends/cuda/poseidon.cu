// Poseidon2 with one chain or path to a thread.
#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/poseidon_layout.hpp"

namespace lux::cuda {
namespace {

using namespace poseidon;

using Table = Constants<uint32_t>;
using F = Table::F;

// One warp for each scheduler, so that a small batch spreads over many multiprocessors.
constexpr size_t kThreads = 128;
constexpr size_t kDeviceChunk = size_t{1} << 30;

struct DeviceTable {
  explicit DeviceTable(Device&)
      : table(static_cast<const Table*>(upload_table(&constants(), sizeof(Table)))) {}

  const LuxFr256* zero_roots() const { return table->zero_roots.data(); }

  const Table* table;
};

__global__ void __launch_bounds__(kThreads)
    hash_kernel(const __grid_constant__ Chains chains, const Table* __restrict__ table, uint8_t* out) {
  const size_t item = thread_index();
  if (item >= chains.count) return;
  const auto element = [&](size_t, size_t position) {
    return load<F::Integer>(chains.element(item, position));
  };
  store(out + item * kElementBytes, hash_chains<1>(chains.rate, element, table->keys)[0]);
}

__global__ void __launch_bounds__(kThreads)
    verify_kernel(Claims claims, const Table* __restrict__ table, uint8_t* verdicts) {
  const size_t item = thread_index();
  if (item >= claims.count) return;
  verdicts[item] = verdict_on(claims, item, [](const void* at) { return load<F::Integer>(at); }, table->keys);
}

// One element of a path to a thread.
__global__ void __launch_bounds__(kThreads)
    paths_kernel(const uint8_t* tree, const __grid_constant__ MerkleLevels levels, const LuxFr256* zero_roots,
                 const uint8_t* indices, size_t count, uint8_t* paths) {
  const size_t element = thread_index(), item = element / levels.depth();
  if (item >= count) return;
  const void* from = sibling(tree, levels, zero_roots, read_index(indices, item), element % levels.depth());
  store(paths + element * kElementBytes, load<F::Integer>(from));
}

// body(first, size, stage) for the items below `count`, each of which moves `bytes`. Long items pass the
// staging room, since fewer of them would leave the device idle.
template <class Body>
void run_items(LuxQueue& queue, bool resident, size_t count, size_t bytes, const Body& body) {
  constexpr size_t kFewest = 2048, kMostBytes = size_t{128} << 20, kMost = 16 * kFewest;
  const size_t fewest = std::clamp<size_t>(kMostBytes / bytes, 1, kFewest);
  const size_t step =
      resident ? kDeviceChunk : std::clamp(kChunkBytes / bytes / kThreads * kThreads, fewest, kMost);
  run_chunks(queue, resident, divide_up(count, step), [&](size_t chunk, Stage& stage) {
    body(chunk * step, std::min(step, count - chunk * step), stage);
  });
}

auto inputs_of(Stage& stage) {
  return [&stage](const LuxBuffer& range) { return stage.input(range); };
}

void hash(LuxQueue& queue, const LuxChains* all) {
  const DeviceTable& device = queue.device.shared<DeviceTable>();
  const bool resident =
      on_device(all->out) && std::all_of(all->arrays, all->arrays + all->array_count, on_device);
  const size_t bytes = (all->array_count * all->row + 1) * kElementBytes;
  run_items(queue, resident, all->count, bytes, [&](size_t first, size_t size, Stage& stage) {
    const Chains chains(*all, first, size, device.zero_roots(), inputs_of(stage));
    uint8_t* out = stage.output(slice(all->out, first * kElementBytes, size * kElementBytes));
    hash_kernel<<<divide_up(size, kThreads), kThreads, 0, stage.stream()>>>(chains, device.table, out);
  });
}

void verify(LuxQueue& queue, const LuxPathClaims* all) {
  const DeviceTable& device = queue.device.shared<DeviceTable>();
  const bool resident = all_on_device({all->root, all->leaves, all->indices, all->paths, all->verdicts});
  run_items(queue, resident, all->count, (all->depth + 2) * kElementBytes,
            [&](size_t first, size_t size, Stage& stage) {
              const Claims claims(*all, first, size, inputs_of(stage));
              uint8_t* verdicts = stage.direct_output(slice(all->verdicts, first, size));
              verify_kernel<<<divide_up(size, kThreads), kThreads, 0, stage.stream()>>>(claims, device.table,
                                                                                        verdicts);
            });
}

void paths(LuxQueue& queue, LuxBuffer tree, size_t leaf_count, uint32_t depth, LuxBuffer indices,
           size_t count, LuxBuffer out) {
  const MerkleLevels levels(leaf_count, depth);
  if (!on_device(tree)) {
    return copy_paths(bytes_of(tree), levels, bytes_of(indices), count, out,
                      [&](LuxBuffer to, LuxBuffer from) { copy(queue, to, from); });
  }
  const LuxFr256* zero_roots = queue.device.shared<DeviceTable>().zero_roots();
  const size_t path_bytes = depth * kElementBytes;
  run_items(queue, false, count, path_bytes + kElementBytes, [&](size_t first, size_t size, Stage& stage) {
    const uint8_t* wanted = stage.input(slice(indices, first * sizeof(uint64_t), size * sizeof(uint64_t)));
    paths_kernel<<<divide_up(size * depth, kThreads), kThreads, 0, stage.stream()>>>(
        bytes_of(tree), levels, zero_roots, wanted, size,
        stage.output(slice(out, first * path_bytes, size * path_bytes)));
  });
}

// As measured on an H100, and scaled by the number of multiprocessors.
double seconds(LuxQueue* queue, size_t count, size_t length) {
  constexpr double kCall = 20e-6, kLatency = 87e-6, kItemOnOneSm = 0.4e-6;
  const double each = static_cast<double>(count) / queue->device.properties().multiProcessorCount;
  return kCall + static_cast<double>(length) * (kLatency + kItemOnOneSm * each);
}

}  // namespace

extern constinit const LuxPoseidonOps poseidon_ops{
    .size = sizeof(LuxPoseidonOps),
    .piece_depth = 24,  // Its narrow levels, which leave the device idle, then take a fiftieth of the time.
    .hash = queue_entry<hash>,
    .paths = queue_entry<paths>,
    .verify = queue_entry<verify>,
    .seconds = seconds,
};

}  // namespace lux::cuda
