#ifndef LUX_GPU_PLUGIN_POLYNOMIAL_H
#define LUX_GPU_PLUGIN_POLYNOMIAL_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/polynomial.h>

typedef struct LuxPolynomialOps {
  size_t size;
} LuxPolynomialOps;

#endif
