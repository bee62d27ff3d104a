/**
 * @file
 * A backend's bls family. Part of the ABI of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_BLS_H
#define LUX_GPU_PLUGIN_BLS_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/types.h>

/** Below, term j is points[indices[j]], or without indices points[j]. It is *bad* if it lies past the points,
    or is what LuxCurveOps::run writes for a bad point. A result with a bad term is written as a bad point. */
typedef enum LuxBlsStep LUX_ENUM_BASE {
  LUX_BLS_STEP_GATHER = 0, /**< Term i, in LUX_POINTS_XY. */
  /** Term i times the weight that the uint64_t weights[i] stands for, in LUX_POINTS_JACOBIAN with any Z. The
      2^64 weights differ mod the order, none is 0, and they are the same in G1 and G2. */
  LUX_BLS_STEP_WEIGH = 1,
  /** The sum of terms [offsets[i], offsets[i + 1]), in the same form; bad if there are none. One thread or
      lane takes a whole run. */
  LUX_BLS_STEP_SUM = 2,
} LuxBlsStep;

/** All arrays are dense, in device memory, and 16-byte aligned. Those that are not used are NULL. */
typedef struct LuxBlsTask {
  LuxBlsStep step;
  LuxGroup group;   /**< G1 or G2 of BLS12-381. */
  size_t count;     /**< Of results. */
  size_t terms;     /**< In all of them. */
  LuxBuffer points; /**< Of the subgroup, in LUX_POINTS_XY. */
  const uint32_t *indices, *offsets;
  const uint64_t* weights;
  void* out;
} LuxBlsTask;

typedef struct LuxBlsOps {
  size_t size;
  /** It only queues. */
  LuxError (*run)(LuxQueue* queue, const LuxBlsTask* task);
  /** The expected time of that call, from the fields before the arrays. */
  double (*seconds)(LuxQueue* queue, const LuxBlsTask* task);
  /** The results that the backend works on at once. */
  size_t (*width)(LuxQueue* queue);
} LuxBlsOps;

#endif
