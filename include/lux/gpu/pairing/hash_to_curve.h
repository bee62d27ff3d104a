/**
 * @file
 * Hashing to G1 and G2 of BLS12-381, by RFC 9380. Part of lux/gpu/pairing.h.
 *
 * `group` is LUX_GROUP_BLS12_381_G1 or LUX_GROUP_BLS12_381_G2. Results lie in the subgroup, and are written
 * as in lux/gpu/zk/curve.h, in any format of the group. `out` overlaps no other buffer. The time taken
 * depends on the input, so these calls are not for passwords or other secrets.
 */
#ifndef LUX_GPU_PAIRING_HASH_TO_CURVE_H
#define LUX_GPU_PAIRING_HASH_TO_CURVE_H

#include <lux/gpu/runs.h>
#include <lux/gpu/zk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Hashes `count` messages of any lengths, with the suite BLS12381G1_XMD:SHA-256_SSWU_RO_ or
 * BLS12381G2_XMD:SHA-256_SSWU_RO_. With offsets it waits for the stream.
 * @param tag The domain separation tag, in host memory, which is read before the call returns. It may not be
 *            empty. One of more than 255 bytes is hashed first, as the RFC says.
 */
LUX_API LuxError lux_hash_to_curve(LuxGPU* gpu, LuxGroup group, const void* tag, size_t tag_size,
                                   LuxStrings messages, size_t count, LuxPoints out, LuxStream* stream);

/** The same with the suites that end in _NU_. They are faster, but their results are not uniform: use them
    only where a protocol names them. */
LUX_API LuxError lux_encode_to_curve(LuxGPU* gpu, LuxGroup group, const void* tag, size_t tag_size,
                                     LuxStrings messages, size_t count, LuxPoints out, LuxStream* stream);

/** The size of an element of Fp in EIP-2537: a big-endian integer below p. One of Fp2 is c0, then c1. */
#define LUX_MAP_INTEGER_BYTES 64

/**
 * EIP-2537's maps from Fp to G1 and from Fp2 to G2, which clear the cofactor.
 * @param elements `count` elements of that field. One with an integer that is not below p is bad.
 * @param verdicts Out: a byte for each element, 1 if it is good and otherwise 0. A bad one then gives a point
 *                 that every call finds bad, and a call that fails clears them all. With an empty buffer the
 *                 call waits for the stream, and a bad element makes it invalid and `out` unspecified.
 */
LUX_API LuxError lux_map_to_curve(LuxGPU* gpu, LuxGroup group, LuxBuffer elements, size_t count,
                                  LuxPoints out, LuxBuffer verdicts, LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
