/**
 * @file
 * A backend's devices, queues, memory and events. Part of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_RUNTIME_H
#define LUX_GPU_PLUGIN_RUNTIME_H

#include <lux/gpu/runtime.h>

/** A backend's stream, which knows its device. */
typedef struct LuxQueue LuxQueue;
/** A backend's event. */
typedef struct LuxMarker LuxMarker;

/** Device memory is named by addresses that allow byte offsets; a backend without pointers makes them up. */
typedef struct LuxRuntimeOps {
  size_t size;
  /** Fails, with the reason, if there is no driver or no usable device. */
  LuxError (*device_count)(int* count);
  LuxError (*device_info)(int device, LuxDeviceInfo* info);

  LuxError (*queue_create)(int device, LuxQueue** queue);
  /** Borrows the caller's stream. NULL, like queue_native, if the backend has no such streams. */
  LuxError (*queue_wrap)(int device, void* native, LuxQueue** queue);
  void* (*queue_native)(LuxQueue* queue);
  LuxError (*queue_destroy)(LuxQueue* queue);
  LuxError (*queue_sync)(LuxQueue* queue);

  /** Device memory is allocated and released in the queue's order. `size` is not 0. */
  LuxError (*allocate)(LuxQueue* queue, LuxMemory memory, size_t size, void** data);
  LuxError (*release)(LuxQueue* queue, LuxMemory memory, size_t size, void* data);
  /** Refuses a range that the caller describes as device memory and the queue's device cannot use. */
  LuxError (*check_device_memory)(LuxQueue* queue, const void* data, size_t size);
  /** Copies source.size bytes: queued between device buffers, otherwise done on return. */
  LuxError (*copy)(LuxQueue* queue, LuxBuffer destination, LuxBuffer source);
  /** Queues the zeroing of device memory. */
  LuxError (*zero)(LuxQueue* queue, void* data, size_t size);
  LuxError (*memory_usage)(LuxQueue* queue, LuxMemoryUsage* usage);
  LuxError (*set_cache_limit)(LuxQueue* queue, uint64_t bytes);

  LuxError (*marker_create)(LuxQueue* queue, LuxMarker** marker);
  LuxError (*marker_destroy)(LuxMarker* marker);
  LuxError (*marker_record)(LuxMarker* marker, LuxQueue* queue);
  /** Makes `queue` wait for a recorded marker, or with NULL the calling thread. */
  LuxError (*marker_wait)(LuxMarker* marker, LuxQueue* queue);
  /** Both markers have been reached. */
  LuxError (*marker_elapsed)(LuxMarker* start, LuxMarker* end, float* milliseconds);

  /** Whether the device is a program on the host's processor, which AUTO passes over. NULL if none is. */
  bool (*is_software)(int device);
  /** lux/gpu/plugin/loader.h. NULL if the backend runs no kernels of the caller's. */
  const struct LuxLoaderOps* loader;
  /** While it is on, what the calling thread queues need not start before that thread's next operation with
      it off. NULL if starting small steps together gains nothing. */
  void (*gather)(bool on);
  /** About how long the first call of this LuxOperation may wait for its code to be compiled. NULL if none
      does. */
  double (*start_seconds)(int operation);
} LuxRuntimeOps;

#endif
