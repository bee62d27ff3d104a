/**
 * @file
 * A prover's arithmetic, under the conventions of lux/gpu/runtime.h.
 *
 * The time that these calls take, and the addresses that they touch, depend on their data.
 */
#ifndef LUX_GPU_ZK_H
#define LUX_GPU_ZK_H

#include <lux/gpu/zk/curve.h>
#include <lux/gpu/zk/msm.h>
#include <lux/gpu/zk/polynomial.h>
#include <lux/gpu/zk/poseidon.h>

#endif
