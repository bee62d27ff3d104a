#ifndef LUX_GPU_ZK_CURVE_H
#define LUX_GPU_ZK_CURVE_H

#include <lux/gpu/zk/types.h>

#endif
