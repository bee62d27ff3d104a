/**
 * @file
 * EIP-4844: commitments to blobs, proofs, and their verification. Part of lux/gpu/eth.h.
 *
 * Each call is c-kzg's of that name, for `count` items. Every array holds one value for each item, end to
 * end, with the sizes of lux/gpu/eth/setup.h. Input is *malformed* if c-kzg refuses it: a field element that
 * is not below r, or a commitment or proof that is no point of the subgroup. These calls wait for the stream.
 */
#ifndef LUX_GPU_ETH_BLOBS_H
#define LUX_GPU_ETH_BLOBS_H

#include <lux/gpu/eth/setup.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Commitments and proofs
 * Malformed input makes the call invalid, and the message gives the argument, the item and the element. The
 * outputs are then as they were. An output may overlap an input.
 * @{ */

/** Makes the table of these calls now, so that the first of them does not. Verification needs none. */
LUX_API LuxError lux_eth_prepare_blobs(LuxGPU* gpu, const LuxEthSetup* setup);

LUX_API LuxError lux_eth_blob_to_kzg_commitment(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                                size_t count, LuxBuffer commitments, LuxStream* stream);

/** Writes each blob's value at its field element of `zs` to `ys`, and the proof of that to `proofs`. */
LUX_API LuxError lux_eth_compute_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                           LuxBuffer zs, size_t count, LuxBuffer proofs, LuxBuffer ys,
                                           LuxStream* stream);

/** Like c-kzg, it does not check that a commitment is its blob's. */
LUX_API LuxError lux_eth_compute_blob_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                                LuxBuffer commitments, size_t count, LuxBuffer proofs,
                                                LuxStream* stream);

/** @}
 * @name Verification
 * A verdict is a byte: 1 for valid, and 0 for a wrong proof or malformed input. Under AUTO these calls may
 * run on the CPU, whichever device has the setup.
 * @{ */

/** @param verdicts Out: one for each item. */
LUX_API LuxError lux_eth_verify_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer commitments,
                                          LuxBuffer zs, LuxBuffer ys, LuxBuffer proofs, size_t count,
                                          LuxBuffer verdicts, LuxStream* stream);

/** @param verdict Out: one, for all the items together. It is 1 for none. */
LUX_API LuxError lux_eth_verify_kzg_proof_batch(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer commitments,
                                                LuxBuffer zs, LuxBuffer ys, LuxBuffer proofs, size_t count,
                                                LuxBuffer verdict, LuxStream* stream);

/** @param verdicts Out: one for each item. */
LUX_API LuxError lux_eth_verify_blob_kzg_proof(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                               LuxBuffer commitments, LuxBuffer proofs, size_t count,
                                               LuxBuffer verdicts, LuxStream* stream);

/** @param verdict Out: one, for all the items together. It is 1 for none. */
LUX_API LuxError lux_eth_verify_blob_kzg_proof_batch(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                                     LuxBuffer commitments, LuxBuffer proofs, size_t count,
                                                     LuxBuffer verdict, LuxStream* stream);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
