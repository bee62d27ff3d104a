/**
 * @file
 * A backend's hash family. Part of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_HASH_H
#define LUX_GPU_PLUGIN_HASH_H

#include <lux/gpu/hash.h>
#include <lux/gpu/plugin/runtime.h>

typedef struct LuxMessages {
  LuxBuffer data;
  LuxBuffer offsets; /**< As in lux_hash_batch(); empty if every message has `longest` bytes. */
  size_t longest;    /**< Not set if `offsets` is in device memory. */
  size_t count;
} LuxMessages;

typedef struct LuxHashOps {
  size_t size;
  /** The backend checks offsets that lie in device memory. `digests` overlaps no input. */
  LuxError (*hash)(LuxQueue* queue, LuxHash hash, const LuxMessages* messages, LuxBuffer digests);
  /** The expected time of that call on host memory, by which AUTO picks a backend. */
  double (*hash_seconds)(LuxQueue* queue, LuxHash hash, size_t count, uint64_t bytes, uint64_t longest);
} LuxHashOps;

#endif
