/**
 * @file
 * A backend's curve family. Part of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_CURVE_H
#define LUX_GPU_PLUGIN_CURVE_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/curve.h>

typedef enum LuxPointStep LUX_ENUM_BASE {
  LUX_STEP_KEEP = 0,      /**< points[i] */
  LUX_STEP_SUBGROUP = 1,  /**< points[i], which is bad outside the subgroup. */
  LUX_STEP_ADD = 2,       /**< points[i] + addends[i] */
  LUX_STEP_MUL = 3,       /**< scalars[i] points[i] */
  LUX_STEP_MUL_FIXED = 4, /**< scalars[i] points[0] */
  /** As LUX_STEP_SUBGROUP, and infinity is bad too. Only for a backend with LUX_OP_PAIRING. */
  LUX_STEP_GENERATOR = 5,
} LuxPointStep;

/** Reads points, takes one step, and writes the results. Arrays that are not used are zeroed; the others have
    their real stride. */
typedef struct LuxPointTask {
  LuxPointStep step;
  LuxGroup group;
  size_t count;
  LuxPoints points, addends;
  LuxScalars scalars;
  LuxPoints out;      /**< A step that gives points[i] may leave it out, */
  LuxBuffer verdicts; /**< and only such a step may have these. */
} LuxPointTask;

typedef struct LuxCurveOps {
  size_t size;
  /** Without verdicts it waits, and fails at the lowest bad index, with a reason such as "points[3] is not a
     point of the curve" or "points[3] is outside the subgroup". */
  LuxError (*run)(LuxQueue* queue, const LuxPointTask* task);
  /** The expected time of that call on host memory, by which AUTO picks a backend. */
  double (*seconds)(LuxQueue* queue, const LuxPointTask* task);
} LuxCurveOps;

#endif
