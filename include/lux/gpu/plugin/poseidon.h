/**
 * @file
 * A backend's Poseidon2 family. Part of lux/gpu/backend_plugin.h. The core builds trees from hash(), level by
 * level.
 */
#ifndef LUX_GPU_PLUGIN_POSEIDON_H
#define LUX_GPU_PLUGIN_POSEIDON_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/poseidon.h>

/** `count` chains of `rate` elements. One of a single element is that element mod r. */
typedef struct LuxChains {
  size_t count, rate;
  size_t array_count; /**< 1 for rows; otherwise the arrays are the first columns. */
  size_t row;         /**< The elements that each array holds for one chain. */
  LuxBuffer arrays[LUX_POSEIDON2_MAX_COLUMNS];
  /** An element that the arrays lack is the root of zero leaves at this depth. They lack those from
      array_count * row on, and the last chain's last if the rows end before it. */
  uint32_t padding_depth;
  LuxBuffer out;
} LuxChains;

/** The arguments of lux_merkle_verify(). */
typedef struct LuxPathClaims {
  size_t count;
  uint32_t depth;
  LuxBuffer root, leaves, indices, paths, verdicts;
} LuxPathClaims;

typedef struct LuxPoseidonOps {
  size_t size;
  /** The depth of the subtrees that a root is best made of. */
  uint32_t piece_depth;
  LuxError (*hash)(LuxQueue* queue, const LuxChains* chains);
  /** As lux_merkle_paths(), with checked indices in host memory, and a depth of at least 1. */
  LuxError (*paths)(LuxQueue* queue, LuxBuffer tree, size_t leaf_count, uint32_t depth, LuxBuffer indices,
                    size_t count, LuxBuffer paths);
  LuxError (*verify)(LuxQueue* queue, const LuxPathClaims* claims);
  /** The expected time of `count` chains of `length` compressions on host memory, by which AUTO picks a
      backend. */
  double (*seconds)(LuxQueue* queue, size_t count, size_t length);
} LuxPoseidonOps;

#endif
