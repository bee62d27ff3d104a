/**
 * @file
 * Signatures in bulk, under the conventions of lux/gpu/runtime.h.
 */
#ifndef LUX_GPU_SIGNATURE_H
#define LUX_GPU_SIGNATURE_H

#include <lux/gpu/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A flag of lux_ecrecover(): s above n / 2 is invalid, as in Ethereum transactions (EIP-2). */
#define LUX_ECRECOVER_LOW_S 1u
/** The size of a recovered secp256k1 key: x, then y, big-endian. */
#define LUX_ECRECOVER_KEY_BYTES 64

/**
 * Recovers the signers of `count` secp256k1 signatures. An invalid item's outputs are all zero.
 * @param signatures `count` LuxEcrecoverInput.
 * @param flags 0 or LUX_ECRECOVER_LOW_S.
 * @param addresses Out: `count` LuxEcrecoverOutput.
 * @param public_keys Out: LUX_ECRECOVER_KEY_BYTES for each item; or an empty buffer, to leave them out.
 * No two of the buffers may overlap.
 */
LUX_API LuxError lux_ecrecover(LuxGPU* gpu, LuxBuffer signatures, size_t count, uint32_t flags,
                               LuxBuffer addresses, LuxBuffer public_keys, LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
