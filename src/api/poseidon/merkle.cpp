#include <lux/gpu/zk/poseidon.h>

#include <bit>
#include <vector>

#include "common/host.hpp"
#include "common/merkle_levels.hpp"
#include "core/allocation.hpp"
#include "core/route.hpp"

using namespace lux;
using namespace lux::core;

namespace {

void check_depth(uint32_t depth) {
  require(depth <= LUX_MERKLE_MAX_DEPTH, "depth ", depth, " is more than ", LUX_MERKLE_MAX_DEPTH);
}

// `name` is the count's.
MerkleLevels checked_levels(size_t leaf_count, uint32_t depth, const char* name) {
  require(leaf_count != 0, name, " is 0: a tree needs a leaf");
  byte_size(leaf_count, 4 * kElementBytes, name);  // Then the whole tree fits an address range too.
  check_depth(depth);
  require(has_leaf(depth, leaf_count - 1), name, " ", leaf_count, " is too many for depth ", depth);
  return {leaf_count, depth};
}

LuxBuffer elements(const LuxBuffer& buffer, size_t first, size_t count) {
  return slice(buffer, first * kElementBytes, count * kElementBytes);
}

size_t count_of(const LuxBuffer& nodes) { return nodes.size / kElementBytes; }

Route route_tree(LuxGPU* gpu, LuxStream* stream, const MerkleLevels& levels, const LuxBuffer& leaves,
                 const LuxBuffer& out) {
  return route(gpu, stream, LUX_OP_POSEIDON, {leaves, out}, [&](const Route& candidate) {
    const auto seconds = candidate.table.poseidon->seconds;
    double total = seconds(candidate.handle(), 1, 0);
    for (uint32_t level = 1; level <= levels.depth(); ++level) {
      total += seconds(candidate.handle(), levels.size(level), 1);
    }
    return total;
  });
}

// At rate 2, `out` becomes the parents of `nodes`, which lie on `level`. At rate 1 it becomes them mod r.
void hash_level(const Route& where, size_t rate, const LuxBuffer& nodes, uint32_t level,
                const LuxBuffer& out) {
  const LuxChains chains{count_of(out), rate, 1, rate, {nodes}, level, out};
  check(where.table.poseidon->hash(where.handle(), &chains));
}

// Hashes `nodes`, which lie on `level`, up to their one ancestor on the higher level `top`. That is written
// last.
void climb(const Route& where, LuxBuffer nodes, uint32_t level, uint32_t top, const LuxBuffer& ancestor) {
  const uint32_t piece_depth = where.table.poseidon->piece_depth;
  const size_t count = count_of(nodes), piece = size_t{1} << piece_depth;
  if (count > piece) {
    const size_t pieces = divide_up(count, piece);
    const LuxAllocation roots(where.queue, LUX_MEMORY_DEVICE, pieces * kElementBytes);
    for (size_t i = 0; i < pieces; ++i) {
      climb(where, elements(nodes, i * piece, std::min(piece, count - i * piece)), level, level + piece_depth,
            elements(roots.buffer(), i, 1));
    }
    return climb(where, roots.buffer(), level + piece_depth, top, ancestor);
  }
  // Levels alternate between two parts of the scratch.
  const size_t half = divide_up(count, 2);
  const LuxAllocation scratch(where.queue, LUX_MEMORY_DEVICE, (half + divide_up(half, 2)) * kElementBytes);
  for (size_t start = 0; level < top; ++level, start = half - start) {
    const LuxBuffer parents =
        level + 1 == top ? ancestor : elements(scratch.buffer(), start, divide_up(count_of(nodes), 2));
    hash_level(where, 2, nodes, level, parents);
    nodes = parents;
  }
}

void merkle_root(LuxGPU* gpu, LuxBuffer leaves, const MerkleLevels& levels, LuxBuffer root,
                 const char* root_name, LuxStream* stream) {
  const Queue& queue = *queue_of(gpu, stream);
  leaves = checked_buffer(queue, leaves, levels.size(0) * kElementBytes, "leaves");
  root = checked_buffer(queue, root, kElementBytes, root_name);
  const Route where = route_tree(gpu, stream, levels, leaves, root);
  if (levels.depth() == 0) return hash_level(where, 1, leaves, 0, root);
  climb(where, leaves, 0, levels.depth(), root);
  if (!on_device(leaves)) where.queue->sync();
}

}  // namespace

LuxError lux_merkle_root(LuxGPU* gpu, LuxBuffer leaves, size_t leaf_count, uint32_t depth, LuxBuffer root,
                         LuxStream* stream) {
  return guard(__func__, [&] {
    merkle_root(gpu, leaves, checked_levels(leaf_count, depth, "leaf_count"), root, "root", stream);
  });
}

LuxError lux_gpu_merkle_root(LuxGPU* gpu, LuxFr256* out, const LuxFr256* leaves, size_t n) {
  return guard(__func__, [&] {
    merkle_root(gpu, lux_host_buffer(leaves, SIZE_MAX), checked_levels(n, std::bit_width(n - 1), "n"),
                lux_host_buffer(out, SIZE_MAX), "out", nullptr);
  });
}

size_t lux_merkle_nodes(size_t leaf_count, uint32_t depth) {
  return guard_value(__func__, size_t{0},
                     [&] { return checked_levels(leaf_count, depth, "leaf_count").nodes(); });
}

LuxError lux_merkle_build(LuxGPU* gpu, LuxBuffer leaves, size_t leaf_count, uint32_t depth, LuxBuffer tree,
                          LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const MerkleLevels levels = checked_levels(leaf_count, depth, "leaf_count");
    leaves = checked_buffer(queue, leaves, leaf_count * kElementBytes, "leaves");
    tree = checked_buffer(queue, tree, levels.nodes() * kElementBytes, "tree");
    require(!overlap(tree, leaves) || tree.data == leaves.data,
            "tree overlaps leaves, and does not start there");

    const Route where = route_tree(gpu, stream, levels, leaves, tree);
    const auto nodes = [&](uint32_t level) {
      return elements(tree, levels.start(level), levels.size(level));
    };
    hash_level(where, 1, leaves, 0, nodes(0));
    for (uint32_t level = 0; level < depth; ++level)
      hash_level(where, 2, nodes(level), level, nodes(level + 1));
    if (!on_device(leaves)) where.queue->sync();
  });
}

LuxError lux_merkle_paths(LuxGPU* gpu, LuxBuffer tree, size_t leaf_count, uint32_t depth, LuxBuffer indices,
                          size_t count, LuxBuffer paths, LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const MerkleLevels levels = checked_levels(leaf_count, depth, "leaf_count");
    if (count == 0) return;
    tree = checked_buffer(queue, tree, levels.nodes() * kElementBytes, "tree");
    indices = checked_buffer(queue, indices, byte_size(count, sizeof(uint64_t), "count"), "indices");
    paths = checked_buffer(queue, paths, byte_size(count, depth * kElementBytes, "count"), "paths");
    require(!overlap(paths, tree) && !overlap(paths, indices), "paths overlaps tree or indices");

    // Copying within the host is no work for a GPU.
    const Route where =
        route(gpu, stream, LUX_OP_POSEIDON, {tree, indices, paths},
              [](const Route& candidate) { return candidate.table.backend != LUX_BACKEND_CPU; });
    std::vector<uint64_t> wanted(count);
    const LuxBuffer on_host = describe(wanted.data(), indices.size, LUX_MEMORY_HOST);
    check(where.table.runtime->copy(where.handle(), on_host, indices));
    for (size_t i = 0; i < count; ++i) {
      require(has_leaf(depth, wanted[i]), "indices[", i, "] is ", wanted[i], ", which is past depth ", depth);
    }
    if (depth != 0)
      check(where.table.poseidon->paths(where.handle(), tree, leaf_count, depth, on_host, count, paths));
  });
}

LuxError lux_merkle_verify(LuxGPU* gpu, LuxBuffer root, uint32_t depth, LuxBuffer leaves, LuxBuffer indices,
                           LuxBuffer paths, size_t count, LuxBuffer verdicts, LuxStream* stream) {
  return guard_verdicts(__func__, gpu, stream, verdicts, count, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    check_depth(depth);
    if (count == 0) return;
    const LuxPathClaims claims{
        count,
        depth,
        checked_buffer(queue, root, kElementBytes, "root"),
        checked_buffer(queue, leaves, byte_size(count, kElementBytes, "count"), "leaves"),
        checked_buffer(queue, indices, count * sizeof(uint64_t), "indices"),
        checked_buffer(queue, paths, byte_size(count, depth * kElementBytes, "count"), "paths"),
        checked_buffer(queue, verdicts, count, "verdicts")};
    for (const LuxBuffer& input : {claims.root, claims.leaves, claims.indices, claims.paths}) {
      require(!overlap(claims.verdicts, input), "verdicts overlaps an input");
    }
    const Route where = route(gpu, stream, LUX_OP_POSEIDON,
                              {claims.root, claims.leaves, claims.indices, claims.paths, claims.verdicts},
                              [&](const Route& candidate) {
                                return candidate.table.poseidon->seconds(candidate.handle(), count, depth);
                              });
    check(where.table.poseidon->verify(where.handle(), &claims));
  });
}
