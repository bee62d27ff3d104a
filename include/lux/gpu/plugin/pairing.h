/**
 * @file
 * A backend's pairing family. Part of the ABI of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_PAIRING_H
#define LUX_GPU_PLUGIN_PAIRING_H

#include <lux/gpu/pairing/products.h>
#include <lux/gpu/plugin/runtime.h>

/** The most pairs, and the most products, in a task. */
#define LUX_PAIRING_TASK_LIMIT (1u << 18)

typedef struct LuxPairingTask {
  LuxCurve curve;
  size_t count;
  const uint32_t* offsets; /**< In host memory: `count` + 1, from 0, that cut the pairs into products. */
  /** Points of the subgroups: dense LUX_POINTS_XY in device memory, 16-byte aligned. What LuxCurveOps::run
      writes for a bad point counts as infinity. */
  LuxBuffer g1, g2;
  const void* factor; /**< NULL, or in host memory a value by which the first product is multiplied. */
  void* values;       /**< Out, in host memory; may be NULL. */
  uint8_t* verdicts;  /**< The same: whether each value is 1. */
} LuxPairingTask;

typedef struct LuxPairingOps {
  size_t size;
  LuxError (*products)(LuxQueue* queue, const LuxPairingTask* task);
  /** The expected time of that call, by which AUTO picks a backend. */
  double (*seconds)(LuxQueue* queue, LuxCurve curve, size_t pairs, size_t products);
} LuxPairingOps;

#endif
