// BLAKE3 messages of more than one chunk. One kernel lists them, one hashes all their chunks, and one for
// each further level joins runs of values.
#include <cub/block/block_scan.cuh>

#include "backends/cuda/hash/piece.cuh"
#include "backends/cuda/runtime/check.hpp"
#include "backends/cuda/runtime/memory.hpp"
#include "common/host.hpp"
#include "math/hash/blake3.hpp"

namespace lux::cuda {
namespace {

using hashing::join, hashing::kFanIn, hashing::kFanInBits;
using math::Blake3;
using math::blake3::kChunkBytes;
using Value = hashing::TreeValue<Word32>;

constexpr unsigned kListThreads = 512;

struct Tree {
  size_t message;
  uint32_t first_chunk, chunks;  // in the array of all trees' chunks

  __device__ uint32_t nodes(unsigned level) const { return hashing::nodes_at(chunks, level); }
};

// Trees in the high word and chunks in the low one, so that one addition gives a tree both its places. That
// is enough for 2 TiB.
using Totals = unsigned long long;

struct Forest {
  Tree* trees;
  Totals* totals;

  // Where the tree's values start in a level's array. Above the chunks, one spare place for each tree covers
  // the rounding.
  __device__ uint64_t first_slot(uint32_t tree, unsigned level) const {
    return (uint64_t{trees[tree].first_chunk} >> (kFanInBits * level)) + (level == 0 ? 0 : tree);
  }

  // The last tree that starts at or before `slot`. There is at least one tree.
  __device__ uint32_t owner(uint64_t slot, unsigned level) const {
    return hashing::owner_of(slot, *totals >> 32, [&](uint32_t tree) { return first_slot(tree, level); });
  }
};

__global__ void __launch_bounds__(kListThreads) list_trees(const MessageLayout layout, const Forest forest) {
  using Scan = cub::BlockScan<Totals, kListThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan;
  __shared__ Totals base;
  const size_t i = thread_index();
  const uint32_t chunks = i < layout.count ? divide_up(layout.length(i), kChunkBytes) : 0;
  Totals before = 0, all = 0;
  Scan(scan).ExclusiveSum(chunks > 1 ? Totals{1} << 32 | chunks : 0, before, all);
  if (all == 0) return;
  if (threadIdx.x == 0) base = atomicAdd(forest.totals, all);
  __syncthreads();
  if (chunks > 1) forest.trees[(base + before) >> 32] = {i, static_cast<uint32_t>(base + before), chunks};
}

__global__ void __launch_bounds__(kThreads)
    hash_chunks(const DeviceBatch batch, const Forest forest, Value* values) {
  const size_t slot = thread_index();
  if (slot >= static_cast<uint32_t>(*forest.totals)) return;
  const Tree tree = forest.trees[forest.owner(slot, 0)];
  const uint64_t offset = (slot - tree.first_chunk) * kChunkBytes;
  const uint64_t length = min(batch.layout.length(tree.message) - offset, uint64_t{kChunkBytes});
  hash_piece<Blake3, int32_t>(batch.message(tree.message) + offset, batch.bytes,
                              math::blake3::subtree(batch.first_chunk * kChunkBytes + offset, length),
                              reinterpret_cast<uint8_t*>(values + slot));
}

__global__ void __launch_bounds__(kThreads)
    join_level(const DeviceBatch batch, const Forest forest, unsigned level, Value* below, Value* values) {
  if (*forest.totals == 0) return;
  const size_t slot = thread_index();
  const uint32_t index = forest.owner(slot, level);
  const Tree tree = forest.trees[index];
  const uint64_t node = slot - forest.first_slot(index, level);
  const uint32_t children = tree.nodes(level - 1);
  if (node >= tree.nodes(level) || children == 1) return;
  const bool top = children <= kFanIn;
  const Value value = join(below + forest.first_slot(index, level - 1) + node * kFanIn,
                           min(children - static_cast<uint32_t>(node) * kFanIn, kFanIn), top && batch.root);
  write_digest(top ? batch.digest(tree.message) : reinterpret_cast<uint8_t*>(values + slot), value);
}

__global__ void join_all(Value* values, uint32_t count, uint8_t* digest) {
  write_digest(digest, join(values, count, true));
}

}  // namespace

void hash_trees(Device& device, cudaStream_t stream, const DeviceBatch& batch) {
  // Only the device learns the true numbers.
  const MessageLayout& layout = batch.layout;
  const size_t most_trees = std::min(layout.count, batch.bytes.size / (kChunkBytes + 1));
  if (most_trees == 0) return;
  const size_t most_chunks = std::min(batch.bytes.size / kChunkBytes + most_trees,
                                      most_trees * divide_up(layout.longest, kChunkBytes));
  const auto slots = [&](unsigned level) { return (most_chunks >> (kFanInBits * level)) + most_trees; };
  const Scratch<Tree> trees(device, stream, most_trees);
  const Scratch<Totals> totals(device, stream, 1);
  const Scratch<Value> even(device, stream, std::max(most_chunks, slots(2))), odd(device, stream, slots(1));
  const Forest forest{trees.data(), totals.data()};

  check(cudaMemsetAsync(forest.totals, 0, sizeof(Totals), stream), "zero device memory");
  list_trees<<<divide_up(layout.count, kListThreads), kListThreads, 0, stream>>>(layout, forest);
  Value *below = even.data(), *values = odd.data();
  hash_chunks<<<divide_up(most_chunks, kThreads), kThreads, 0, stream>>>(batch, forest, below);
  unsigned level = 1;
  for (size_t nodes = divide_up(layout.longest, kChunkBytes); nodes > 1;
       nodes = divide_up(nodes, kFanIn), ++level) {
    join_level<<<divide_up(slots(level), kThreads), kThreads, 0, stream>>>(batch, forest, level, below,
                                                                           values);
    std::swap(below, values);
  }
  check_launch();
}

void join_subtrees(cudaStream_t stream, uint8_t* values, size_t count, uint8_t* digest) {
  join_all<<<1, 1, 0, stream>>>(reinterpret_cast<Value*>(values), static_cast<uint32_t>(count), digest);
  check_launch();
}

}  // namespace lux::cuda
