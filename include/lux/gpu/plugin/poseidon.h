#ifndef LUX_GPU_PLUGIN_POSEIDON_H
#define LUX_GPU_PLUGIN_POSEIDON_H

#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/zk/poseidon.h>

typedef struct LuxPoseidonOps {
  size_t size;
} LuxPoseidonOps;

#endif
