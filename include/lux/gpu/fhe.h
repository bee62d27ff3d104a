/**
 * @file
 * TFHE with resident keys, and NTT plans over word-size primes, under the conventions of lux/gpu/runtime.h.
 * docs/tfhe.md has TFHE's exact definitions, its noise and its limits.
 */
#ifndef LUX_GPU_FHE_H
#define LUX_GPU_FHE_H

#include <lux/gpu/fhe/client.h>
#include <lux/gpu/fhe/params.h>
#include <lux/gpu/fhe/ring.h>
#include <lux/gpu/fhe/server.h>

#endif
