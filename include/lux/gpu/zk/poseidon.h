#ifndef LUX_GPU_ZK_POSEIDON_H
#define LUX_GPU_ZK_POSEIDON_H

#include <lux/gpu/zk/types.h>

#endif
