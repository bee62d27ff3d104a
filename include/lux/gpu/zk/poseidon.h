/**
 * @file
 * Poseidon2 hashes and Merkle trees, over the H(a, b) of lux/gpu.h. Part of lux/gpu/zk.h.
 *
 * An element is a LuxFr256: 32 little-endian bytes, not in Montgomery form. Inputs count mod r, except in
 * lux_merkle_verify(), and outputs are below r. The *chain* of x0, x1, ... is H(...H(H(x0, x1), x2)...,
 * x_last), and that of x0 alone is H(x0, 0).
 *
 * A tree of some depth has 2^depth leaves: the caller's, at least one, and then zeros. The zeros cost no time
 * and no memory. A node is H(left, right), and bit l of a leaf's index is set if its ancestor on level l is a
 * right child. A root binds neither the number of leaves nor the depth.
 */
#ifndef LUX_GPU_ZK_POSEIDON_H
#define LUX_GPU_ZK_POSEIDON_H

#include <lux/gpu/zk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LUX_POSEIDON2_MAX_COLUMNS 8
#define LUX_MERKLE_MAX_DEPTH 64

/** out[i] is the chain of the `rate` elements from inputs[i rate]. At rate 1, `out` may be `inputs`. */
LUX_API LuxError lux_poseidon2_rows(LuxGPU* gpu, LuxBuffer inputs, size_t rate, size_t count, LuxBuffer out,
                                    LuxStream* stream);

/** out[i] is the chain of columns[0][i], ..., columns[rate - 1][i], for a rate from 1 to
    LUX_POSEIDON2_MAX_COLUMNS. `out` may be one of the columns. */
LUX_API LuxError lux_poseidon2_columns(LuxGPU* gpu, const LuxBuffer* columns, size_t rate, size_t count,
                                       LuxBuffer out, LuxStream* stream);

/** The root alone, which may overlap the leaves. It works in pieces, and needs at most 385 MiB of device
   memory beside the leaves. */
LUX_API LuxError lux_merkle_root(LuxGPU* gpu, LuxBuffer leaves, size_t leaf_count, uint32_t depth,
                                 LuxBuffer root, LuxStream* stream);

/** The elements in the tree of lux_merkle_build(); 0 if it would refuse these arguments. */
LUX_API size_t lux_merkle_nodes(size_t leaf_count, uint32_t depth);

/**
 * Writes every level of a tree.
 * @param tree Out: levels 0 to `depth`, one after the other. Level l has ceil(leaf_count / 2^l) elements, so
 * the leaves come first, mod r, and the root last. It may start at `leaves`. In host memory it may be larger
 * than the device's memory.
 */
LUX_API LuxError lux_merkle_build(LuxGPU* gpu, LuxBuffer leaves, size_t leaf_count, uint32_t depth,
                                  LuxBuffer tree, LuxStream* stream);

/**
 * Copies paths out of a tree that lux_merkle_build() wrote for the same `leaf_count` and `depth`. It waits
 * for the stream. A tree in host memory is read there, on every backend.
 * @param indices `count` uint64_t. One that is not below 2^depth makes the call invalid; the zero leaves have
 *                paths too.
 * @param paths   Out: `depth` elements for each index, from the leaf's sibling upwards.
 */
LUX_API LuxError lux_merkle_paths(LuxGPU* gpu, LuxBuffer tree, size_t leaf_count, uint32_t depth,
                                  LuxBuffer indices, size_t count, LuxBuffer paths, LuxStream* stream);

/**
 * Checks that each of `count` leaves is at its index under one root.
 * @param depth    The verifier's own. Were it the prover's choice, an inner node could pass for a leaf.
 * @param verdicts Out: a byte for each leaf, 1 or 0. It is 0 if the index is not below 2^depth, or if the
 * leaf, an element of its path or the root is not below r. A call that fails clears them all.
 */
LUX_API LuxError lux_merkle_verify(LuxGPU* gpu, LuxBuffer root, uint32_t depth, LuxBuffer leaves,
                                   LuxBuffer indices, LuxBuffer paths, size_t count, LuxBuffer verdicts,
                                   LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
