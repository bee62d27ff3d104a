/**
 * @file
 * How scalars and points lie in memory. Part of lux/gpu/zk.h.
 */
#ifndef LUX_GPU_ZK_TYPES_H
#define LUX_GPU_ZK_TYPES_H

#include <lux/gpu/runtime.h>

/** The first four have the values of their LuxCurve. */
typedef enum LuxGroup LUX_ENUM_BASE {
  LUX_GROUP_BLS12_381_G1 = 0,
  LUX_GROUP_BN254_G1 = 1,
  LUX_GROUP_SECP256K1 = 2,
  LUX_GROUP_ED25519 = 3,
  LUX_GROUP_BLS12_381_G2 = 4,
  LUX_GROUP_BN254_G2 = 5,
} LuxGroup;

/** The size of every scalar. */
#define LUX_SCALAR_BYTES 32

/** A scalar is a little-endian integer. Any 256-bit value counts mod the group's order r, except that Ed25519
    takes a plain one as the integer that it is. */
typedef enum LuxScalarForm LUX_ENUM_BASE {
  LUX_SCALARS_PLAIN = 0,      /**< k: lux/gpu.h, blst_scalar, arkworks' BigInt. */
  LUX_SCALARS_MONTGOMERY = 1, /**< k 2^256 mod r: blst_fr, arkworks' Fr, gnark's fr.Element. */
} LuxScalarForm;

/** An array of scalars. */
typedef struct LuxScalars {
  LuxBuffer data;
  LuxScalarForm form;
} LuxScalars;

/** The first three hold coordinates as lux/gpu.h does: little-endian, in Montgomery form, c0 before c1. The
    rest are standard encodings. For Ed25519, LUX_POINTS_AFFINE is the 32-byte encoding of RFC 8032, and the
   only format. */
typedef enum LuxPointFormat LUX_ENUM_BASE {
  LUX_POINTS_AFFINE = 0,           /**< x, y, an infinity flag, 7 bytes of padding: lux/gpu.h and arkworks. */
  LUX_POINTS_XY = 1,               /**< x, y, with (0, 0) for infinity: gnark and blst. */
  LUX_POINTS_JACOBIAN = 2,         /**< X, Y, Z, with Z = 0 for infinity. */
  LUX_POINTS_ZCASH_COMPRESSED = 3, /**< BLS12-381: 48 bytes, or 96 in G2. */
  LUX_POINTS_ZCASH_UNCOMPRESSED = 4, /**< BLS12-381: 96 bytes, or 192 in G2. */
  LUX_POINTS_SEC1_COMPRESSED = 5,    /**< secp256k1: 33 bytes, all zero for infinity. */
  LUX_POINTS_SEC1_UNCOMPRESSED = 6,  /**< secp256k1: 65 bytes, all zero for infinity. */
  LUX_POINTS_EIP196 = 7,             /**< BN254: 64 bytes, or in G2 the 128 of EIP-197. */
  LUX_POINTS_EIP2537 = 8,            /**< BLS12-381: 128 bytes, or 256 in G2. */
} LuxPointFormat;

/** An array of points. */
typedef struct LuxPoints {
  LuxBuffer data;
  LuxPointFormat format;
  size_t stride; /**< Bytes from one point to the next, at least its size; 0 stands for that size. */
} LuxPoints;

#endif
