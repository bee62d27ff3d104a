#ifndef LUX_GPU_PLUGIN_CURVE_H
#define LUX_GPU_PLUGIN_CURVE_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/curve.h>

typedef struct LuxCurveOps {
  size_t size;
} LuxCurveOps;

#endif
