/**
 * @file
 * Points, item by item: encodings, subgroup checks, sums and multiples. Part of lux/gpu/zk.h.
 *
 * Every array may have any format of its group. A *bad point* is off the curve, or breaks a rule of its
 * format, such as a coordinate that is not below p. It makes a call invalid, and the message gives the
 * argument and the lowest such index; the output is then unspecified. A call that can find one waits for the
 * stream.
 *
 * A result is normalised: Z = 1, and zero coordinates for infinity. The bytes between strided results are
 * left alone. `out` may be an input with the same address and stride, and overlaps nothing otherwise.
 */
#ifndef LUX_GPU_ZK_CURVE_H
#define LUX_GPU_ZK_CURVE_H

#include <lux/gpu/zk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The size of one point; 0 if the group has no such format. */
LUX_API size_t lux_point_bytes(LuxGroup group, LuxPointFormat format);

/** A flag of lux_points_convert(): accepts every point of the curve, as EIP-2537's addition does. */
#define LUX_POINTS_ANY_SUBGROUP 1u

/**
 * Writes `points` in the format of `out`. A point outside the subgroup of order r is bad too.
 * @param flags    0 or LUX_POINTS_ANY_SUBGROUP.
 * @param verdicts As for lux_points_check(). A bad point's output is one that every call finds bad: 0xff
 *                 bytes, but for the clear flag and padding of LUX_POINTS_AFFINE.
 */
LUX_API LuxError lux_points_convert(LuxGPU* gpu, LuxGroup group, LuxPoints points, size_t count,
                                    uint32_t flags, LuxPoints out, LuxBuffer verdicts, LuxStream* stream);

/**
 * Checks that points lie in the subgroup of order r, which infinity does.
 * @param verdicts Out: a byte for each point, 1 if it is good and otherwise 0. A bad point then fails no
 * call, a call on device memory only queues, and a call that fails clears them all. With an empty buffer a
 *                 bad point makes the call invalid.
 */
LUX_API LuxError lux_points_check(LuxGPU* gpu, LuxGroup group, LuxPoints points, size_t count,
                                  LuxBuffer verdicts, LuxStream* stream);

/** out[i] = a[i] + b[i], for any points of the curve. */
LUX_API LuxError lux_points_add(LuxGPU* gpu, LuxGroup group, LuxPoints a, LuxPoints b, size_t count,
                                LuxPoints out, LuxStream* stream);

/** out[i] = scalars[i] points[i], for any points of the curve. */
LUX_API LuxError lux_points_mul(LuxGPU* gpu, LuxGroup group, LuxPoints points, LuxScalars scalars,
                                size_t count, LuxPoints out, LuxStream* stream);

/** out[i] = scalars[i] base, for any one point of the curve. `out` may not overlap it. */
LUX_API LuxError lux_points_mul_fixed(LuxGPU* gpu, LuxGroup group, LuxPoints base, LuxScalars scalars,
                                      size_t count, LuxPoints out, LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
