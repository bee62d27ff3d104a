/**
 * @file
 * Products of pairings, on BLS12-381 and BN254. Part of lux/gpu/pairing.h.
 *
 * Product i is that of e(g1[j], g2[j]) over the j in run i of `pairs`; with none it is 1. The points may have
 * any format of their groups, and may be infinity. A *bad point* is malformed, off its curve, or outside the
 * subgroup, whatever it is paired with. These calls wait for the stream.
 */
#ifndef LUX_GPU_PAIRING_PRODUCTS_H
#define LUX_GPU_PAIRING_PRODUCTS_H

#include <lux/gpu/runs.h>
#include <lux/gpu/zk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A pairing's value is twelve coordinates, in the order of blst_fp12 and of arkworks' and gnark's Fp12. */
#define LUX_BLS12_381_GT_BYTES 576
#define LUX_BN254_GT_BYTES 384

/** Writes the values of `count` products. A bad point makes the call invalid, and the message gives its
    index. */
LUX_API LuxError lux_pairing(LuxGPU* gpu, LuxCurve curve, LuxPoints g1, LuxPoints g2, LuxRuns pairs,
                             size_t count, LuxBuffer values, LuxStream* stream);

/** @param verdicts Out: a byte for each of `count` products, 1 if it has no bad point and equals 1, and
    otherwise 0. */
LUX_API LuxError lux_pairing_check(LuxGPU* gpu, LuxCurve curve, LuxPoints g1, LuxPoints g2, LuxRuns pairs,
                                   size_t count, LuxBuffer verdicts, LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
