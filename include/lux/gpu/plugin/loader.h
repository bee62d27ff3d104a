/**
 * @file
 * A backend's part of lux/gpu/kernel_loader.h. Part of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_LOADER_H
#define LUX_GPU_PLUGIN_LOADER_H

#include <lux/gpu/kernel_loader.h>
#include <lux/gpu/plugin/runtime.h>

/** A backend's compiled entry point, which knows its device. */
typedef struct LuxProgram LuxProgram;

/** No pointer is NULL. */
typedef struct LuxCode {
  bool is_binary;
  LuxKernelLanguage lang; /**< Of text. */
  /** `size` bytes, aligned to 8, and then a zero byte. Text has no other. */
  const char* bytes;
  size_t size;
  const char* path; /**< Of the file that held them, or "". */
  const char* entry_point;
  const char* options; /**< Empty for all but CUDA source. */
  /** Appends to the calling thread's lux_kernel_log(). */
  void (*log)(const char* text);
} LuxCode;

typedef struct LuxLoaderOps {
  size_t size;
  LuxError (*load)(LuxQueue* queue, const LuxCode* code, LuxProgram** program);
  /** Its launches have finished. */
  LuxError (*unload)(LuxProgram* program);
  /** The program and the buffers are of the queue's device. An argument is a value if `value` is set. No
      buffer or value is empty. The backend checks the grid. */
  LuxError (*launch)(LuxQueue* queue, LuxProgram* program, const LuxKernelGrid* grid,
                     const LuxKernelArg* args, size_t count);
} LuxLoaderOps;

#endif
