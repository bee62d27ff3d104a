/**
 * @file
 * Pairings, hashing to a curve, and BLS signatures, under the conventions of lux/gpu/runtime.h.
 */
#ifndef LUX_GPU_PAIRING_H
#define LUX_GPU_PAIRING_H

#include <lux/gpu/pairing/bls.h>
#include <lux/gpu/pairing/hash_to_curve.h>
#include <lux/gpu/pairing/products.h>

#endif
