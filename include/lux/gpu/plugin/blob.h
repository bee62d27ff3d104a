/**
 * @file
 * A backend's blob family. Part of the ABI of lux/gpu/backend_plugin.h.
 *
 * *Elements* are big-endian, in host or device memory, with any alignment. *Scalars* are LUX_SCALARS_PLAIN;
 * a LuxBuffer of them is in device memory, and 16-byte aligned. A run's *fault* is the index in it of the
 * first element that is not below r, or LUX_NO_FAULT. Such an element counts mod r.
 */
#ifndef LUX_GPU_PLUGIN_BLOB_H
#define LUX_GPU_PLUGIN_BLOB_H

#include <lux/gpu/eth/setup.h>
#include <lux/gpu/plugin/runtime.h>

#define LUX_NO_FAULT 0xFFFFFFFFu

/** For the polynomial p of each blob, and its own z. */
typedef struct LuxOpenTask {
  size_t count;
  LuxBuffer blobs;     /**< Elements. */
  const void* zs;      /**< In host memory: scalars. */
  void* ys;            /**< Out, in host memory: the scalars p(z), below r. */
  uint32_t* faults;    /**< Out, in host memory: one for each blob. */
  LuxBuffer quotients; /**< Out, may be empty: the values of (p - p(z)) / (X - z), in a blob's order. */
} LuxOpenTask;

typedef struct LuxBlobOps {
  size_t size;
  /** Turns all of `elements`, which are whole runs of `length`, into as many scalars, and waits. `length` is
      at most LUX_ETH_BLOB_ELEMENTS. `faults` is in host memory, and gets one for each run. */
  LuxError (*read_elements)(LuxQueue* queue, LuxBuffer elements, size_t length, LuxBuffer scalars,
                            uint32_t* faults);
  /** Turns all of `scalars`, which are below r, into elements. Into device memory it only queues. */
  LuxError (*write_elements)(LuxQueue* queue, LuxBuffer scalars, LuxBuffer elements);
  /** It waits. */
  LuxError (*open)(LuxQueue* queue, const LuxOpenTask* task);
  /** The expected time of open() without quotients on host memory, by which AUTO picks a backend. */
  double (*open_seconds)(LuxQueue* queue, size_t count);
} LuxBlobOps;

#endif
