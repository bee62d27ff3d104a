/* The plugin that LUX_WRAPPED_PLUGIN names, claiming a device. The core asks only a backend with a device
 * which calls it supports; nothing else may be asked of this one. */
#include <dlfcn.h>
#include <lux/gpu/backend_plugin.h>
#include <stdlib.h>

typedef const LuxBackendPlugin* (*Init)(const LuxHostServices*);

static LuxError device_count(int* count) {
  *count = 1;
  return LUX_OK;
}

const LuxBackendPlugin* lux_gpu_backend_init(const LuxHostServices* host) {
  static LuxRuntimeOps runtime;
  static LuxBackendPlugin table;
  const char* path = getenv("LUX_WRAPPED_PLUGIN");
  void* wrapped = path != NULL ? dlopen(path, RTLD_NOW) : NULL;
  if (wrapped == NULL) return NULL;
  table = *((Init)dlsym(wrapped, "lux_gpu_backend_init"))(host);
  runtime = *table.runtime;
  runtime.device_count = device_count;
  table.runtime = &runtime;
  return &table;
}
