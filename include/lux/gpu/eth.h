/**
 * @file
 * Ethereum's blobs (EIP-4844) and cells (EIP-7594) with c-kzg's bytes and verdicts, many in a call, under the
 * conventions of lux/gpu/runtime.h.
 */
#ifndef LUX_GPU_ETH_H
#define LUX_GPU_ETH_H

#include <lux/gpu/eth/blobs.h>
#include <lux/gpu/eth/cells.h>
#include <lux/gpu/eth/setup.h>

#endif
