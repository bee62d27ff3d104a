/**
 * @file
 * Multi-scalar multiplication. Part of lux/gpu/zk.h.
 *
 * A result is a LUX_POINTS_JACOBIAN point with Z = 1, or all zero for infinity; for Ed25519 it is an
 * encoding. On a GPU a result in host memory is ready sooner, since the last steps are serial and the host
 * then does them.
 */
#ifndef LUX_GPU_ZK_MSM_H
#define LUX_GPU_ZK_MSM_H

#include <lux/gpu/zk/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The sum of scalars[i] points[i]. It waits for the stream, and needs a bounded amount of device memory
 * whatever the count.
 * @param points LUX_POINTS_AFFINE or LUX_POINTS_XY. A point off the curve makes the call invalid, and the
 *               message gives the lowest such index. Points need not lie in the subgroup.
 */
LUX_API LuxError lux_msm_points(LuxGPU* gpu, LuxGroup group, LuxScalars scalars, LuxPoints points,
                                size_t count, LuxBuffer result, LuxStream* stream);

/** Checked points in a backend's memory, for many sums. Many threads and streams may use them at once. */
typedef struct LuxBases LuxBases;

/** A flag of lux_bases_create(): accepts every point of the curve. Sums are then those of lux_msm_points().
 */
#define LUX_BASES_ANY_SUBGROUP 1u

/**
 * Checks `count` points, for the curve and the subgroup, and copies them to the context's device.
 * @param points        As for lux_msm_points(). They are not needed after the call.
 * @param memory_budget The most bytes that the bases may hold. What the points leave of it is spent on
 *                      precomputed multiples, as far as those save time. 0 means the points alone; any other
 *                      budget that is too small for them is invalid.
 */
LUX_API LuxError lux_bases_create(LuxGPU* gpu, LuxGroup group, LuxPoints points, size_t count,
                                  uint64_t memory_budget, uint32_t flags, LuxBases** bases,
                                  LuxStream* stream);
/** Waits for the work that any context has queued with `bases`, and frees them. It may follow
   lux_gpu_destroy(). NULL does nothing. */
LUX_API void lux_bases_destroy(LuxBases* bases);
/** The bytes that `bases` hold; 0 for NULL. */
LUX_API uint64_t lux_bases_memory(const LuxBases* bases);

/**
 * `batch` sums over the same `count` bases: results[b] is the sum of scalars[b count + i] bases[first + i].
 * With the scalars and the results in device memory it only queues.
 */
LUX_API LuxError lux_msm_bases(LuxGPU* gpu, const LuxBases* bases, size_t first, size_t count,
                               LuxScalars scalars, size_t batch, LuxBuffer results, LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
