/**
 * @file
 * A backend's MSM family. Part of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_MSM_H
#define LUX_GPU_PLUGIN_MSM_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/msm.h>

/** Resident bases. The core owns the memory, and the backend chooses what it holds. */
typedef struct LuxBaseTable {
  LuxGroup group;
  size_t count;
  bool in_subgroup; /**< Every point is known to have the group's order. */
  uint32_t rows;    /**< The multiples of each point that are kept, itself included. */
  LuxBuffer data;   /**< Device memory. */
} LuxBaseTable;

/** Every LuxPoints has its real stride, never 0. A result overlaps no input, unless it replaces the only
 * point. */
typedef struct LuxMsmOps {
  size_t size;
  /** As lux_msm_points(). The backend checks the points. */
  LuxError (*msm)(LuxQueue* queue, LuxGroup group, LuxScalars scalars, LuxPoints points, size_t count,
                  LuxBuffer result);
  /** The expected time of that call on host memory, by which AUTO picks a backend. */
  double (*msm_seconds)(LuxQueue* queue, LuxGroup group, size_t count);
  /** Sets `rows` and `data.size` from the fields before them: within `budget` bytes, but at least one row. */
  LuxError (*plan_bases)(LuxQueue* queue, LuxBaseTable* table, uint64_t budget);
  /** Checks that the points lie on the curve, fills the table's memory, and waits. */
  LuxError (*fill_bases)(LuxQueue* queue, const LuxBaseTable* table, LuxPoints points);
  /** As lux_msm_bases(). */
  LuxError (*msm_bases)(LuxQueue* queue, const LuxBaseTable* table, size_t first, size_t count,
                        LuxScalars scalars, size_t batch, LuxBuffer results);
} LuxMsmOps;

#endif
