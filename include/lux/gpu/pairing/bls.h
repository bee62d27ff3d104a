/**
 * @file
 * BLS signatures on BLS12-381, with keys in G1 and signatures in G2. Part of lux/gpu/pairing.h.
 *
 * Points may have any format of their groups. A *bad signature* is malformed, off the curve or outside the
 * subgroup; a *bad key* is one of those, or infinity. Either makes its item false, and fails no call unless
 * that says so.
 *
 * `tag` is the domain separation tag, in host memory, and may not be empty. `verdicts` gets a byte for each
 * of `count` items, 1 or 0, and a call that fails clears them all. Items are checked together under fresh
 * random weights, so a false one is taken for true with a probability of at most 2^-64. All these calls wait
 * for the stream.
 */
#ifndef LUX_GPU_PAIRING_BLS_H
#define LUX_GPU_PAIRING_BLS_H

#include <lux/gpu/runs.h>
#include <lux/gpu/zk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The tag of the basic suite, which lux_bls_verify() uses. */
#define LUX_BLS_TAG_BASIC "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_"
/** The tag of the proof-of-possession suite, which Ethereum uses. */
#define LUX_BLS_TAG_POP "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"
/** The tag_size of either. */
#define LUX_BLS_TAG_SIZE 43
/** A key's proof of possession is its signature, under this tag, of its own compressed encoding. */
#define LUX_BLS_TAG_POP_PROOF "BLS_POP_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"

/** A flag by which the caller states that the owner of each key has proved its possession. If that is untrue,
    whoever chose one key can forge an aggregate in the name of the others. */
#define LUX_BLS_POSSESSION_CHECKED 1u

/** @name Given keys
 * @{ */

/** Item i is true if signatures[i] is that of keys[i] on messages[i]. */
LUX_API LuxError lux_bls_verify_each(LuxGPU* gpu, const void* tag, size_t tag_size, LuxPoints keys,
                                     LuxStrings messages, LuxPoints signatures, size_t count,
                                     LuxBuffer verdicts, LuxStream* stream);

/**
 * Item i is true if signatures[i] is the sum of the signatures of keys[j] on messages[j], over the j in run i
 * of `terms`. With no term it is false.
 * @param flags 0 or LUX_BLS_POSSESSION_CHECKED. An item with two equal messages is false, unless that flag is
 *              set and the tag is not a basic suite's, which is one that contains "_NUL_".
 */
LUX_API LuxError lux_bls_aggregate_verify(LuxGPU* gpu, const void* tag, size_t tag_size, LuxPoints keys,
                                          LuxStrings messages, LuxRuns terms, LuxPoints signatures,
                                          size_t count, uint32_t flags, LuxBuffer verdicts,
                                          LuxStream* stream);

/** out[i] is the sum of run i of `signatures`. If the run is empty or has a bad signature, its verdict is 0,
    and its sum a point that every call finds bad. `out` and `verdicts` overlap no other array. */
LUX_API LuxError lux_bls_aggregate_signatures(LuxGPU* gpu, LuxPoints signatures, LuxRuns runs, size_t count,
                                              LuxPoints out, LuxBuffer verdicts, LuxStream* stream);

/** @}
 * @name A table of keys
 * @{ */

/** Checked keys in a backend's memory, named by their indices. Many threads may use it and add to it at once;
    a call sees at least the keys that were there when it began. */
typedef struct LuxBlsKeys LuxBlsKeys;

/** Makes an empty table on the context's device. AUTO never moves a call with it to the CPU. */
LUX_API LuxError lux_bls_keys_create(LuxGPU* gpu, LuxBlsKeys** table);
/** Frees a table that no call is using. It may follow lux_gpu_destroy(). NULL does nothing. */
LUX_API void lux_bls_keys_destroy(LuxBlsKeys* table);
/** The keys in `table`; 0 for NULL. */
LUX_API size_t lux_bls_keys_count(const LuxBlsKeys* table);

/**
 * Appends `count` keys, or none: a bad key or a wrong proof makes the call invalid, and the message gives the
 * lowest such index and the reason.
 * @param proofs Each key's proof of possession, in G2. Empty if, and only if, `flags` is
 *               LUX_BLS_POSSESSION_CHECKED.
 * @param first  Out, and may be NULL: the index that keys[0] has in the table. The rest follow it.
 */
LUX_API LuxError lux_bls_keys_add(LuxGPU* gpu, LuxBlsKeys* table, LuxPoints keys, LuxPoints proofs,
                                  size_t count, uint32_t flags, size_t* first, LuxStream* stream);

/** The signers of each item. A key counts as often as it is named. */
typedef struct LuxBlsSigners {
  const LuxBlsKeys* table;
  LuxBuffer indices; /**< uint32_t, into the table. */
  LuxRuns runs;      /**< Of the indices. */
} LuxBlsSigners;

/** Item i is true if signatures[i] is the sum of its signers' signatures on messages[i]. It is false with no
    signer, an index past the table, or keys that sum to infinity. */
LUX_API LuxError lux_bls_fast_aggregate_verify(LuxGPU* gpu, const void* tag, size_t tag_size,
                                               LuxBlsSigners signers, LuxStrings messages,
                                               LuxPoints signatures, size_t count, LuxBuffer verdicts,
                                               LuxStream* stream);

/** out[i] is the sum of the keys of item i's signers, which may be infinity. With no signer, or an index past
    the table, its verdict is 0, and its sum a point that every call finds bad. `out` and `verdicts` overlap
    no other array. */
LUX_API LuxError lux_bls_aggregate_keys(LuxGPU* gpu, LuxBlsSigners signers, size_t count, LuxPoints out,
                                        LuxBuffer verdicts, LuxStream* stream);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
