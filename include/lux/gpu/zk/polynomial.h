#ifndef LUX_GPU_ZK_POLYNOMIAL_H
#define LUX_GPU_ZK_POLYNOMIAL_H

#include <lux/gpu/zk/types.h>

#endif
