/**
 * @file
 * A backend's hash_to_curve family. Part of the ABI of lux/gpu/backend_plugin.h.
 *
 * Its two steps meet at *integers*: big-endian ones of LUX_MAP_INTEGER_BYTES, one for an element of Fp and
 * two for one of Fp2. With all buffers in device memory, and no offsets, a step only queues.
 */
#ifndef LUX_GPU_PLUGIN_HASH_TO_CURVE_H
#define LUX_GPU_PLUGIN_HASH_TO_CURVE_H

#include <lux/gpu/pairing/hash_to_curve.h>
#include <lux/gpu/plugin/runtime.h>

/** The most items in a task. */
#define LUX_HASH_TO_CURVE_TASK_LIMIT (1u << 18)
/** The longest tag in a task. The core hashes a longer one. */
#define LUX_EXPAND_TAG_LIMIT 255

/** RFC 9380's expand_message_xmd with SHA-256. */
typedef struct LuxExpandTask {
  size_t count;
  const uint8_t* tag; /**< In host memory. */
  size_t tag_size;
  LuxBuffer data;          /**< The messages, in any memory. */
  const uint64_t* offsets; /**< In host memory: `count` + 1 into `data`; or NULL, */
  size_t each;             /**< and then every message has this length. */
  uint32_t integers;       /**< For each message: 1, 2 or 4. */
  LuxBuffer out;           /**< In device memory, 16-byte aligned. */
} LuxExpandTask;

/** The sum of the maps of each item's field elements, with its cofactor cleared. */
typedef struct LuxMapTask {
  LuxGroup group;
  size_t count;
  uint32_t elements; /**< For each item: 1 or 2. */
  /** Whether an integer that is not below p gives a bad point. Otherwise it counts mod p. */
  bool strict;
  LuxBuffer integers; /**< In device memory. */
  /** Out: dense LUX_POINTS_JACOBIAN with any Z, in device memory, 16-byte aligned. */
  LuxBuffer points;
} LuxMapTask;

typedef struct LuxHashToCurveOps {
  size_t size;
  LuxError (*expand)(LuxQueue* queue, const LuxExpandTask* task);
  LuxError (*map)(LuxQueue* queue, const LuxMapTask* task);
  /** The expected times of those calls, by which AUTO picks a backend. `bytes` is the messages' total. */
  double (*expand_seconds)(LuxQueue* queue, size_t count, size_t bytes, size_t longest);
  double (*map_seconds)(LuxQueue* queue, LuxGroup group, size_t count, uint32_t elements);
} LuxHashToCurveOps;

#endif
