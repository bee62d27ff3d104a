/**
 * @file
 * Number-theoretic transforms and polynomial products over word-size primes. Part of lux/gpu/fhe.h.
 *
 * An *element* of a ring is `uint64_t [modulus_count][size]`: a polynomial, or its values, mod each prime
 * (the RNS form). A buffer holds `count` elements with no gaps, at an 8-byte aligned address. Input words may
 * be any size and are reduced; output words are below their prime. An output is the same buffer as an input,
 * or does not overlap it. These are general calls, with the rules of lux/gpu/runtime.h.
 */
#ifndef LUX_GPU_FHE_RING_H
#define LUX_GPU_FHE_RING_H

#include <lux/gpu/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A ring's tables on one device. It may be used from many threads and contexts at once. */
typedef struct LuxRing LuxRing;

typedef enum LuxRingKind LUX_ENUM_BASE {
  LUX_RING_NEGACYCLIC = 0, /**< Mod X^size + 1. Value i is at root^(2i + 1), and the root has order 2 size. */
  LUX_RING_CYCLIC = 1,     /**< Mod X^size - 1. Value i is at root^i, and the root has order `size`. */
} LuxRingKind;

/** The order of the values. Coefficients always start with the constant term. */
typedef enum LuxRingOrder LUX_ENUM_BASE {
  LUX_RING_NATURAL = 0,
  LUX_RING_BIT_REVERSED = 1, /**< The order of SEAL, OpenFHE and HEXL, and the faster one. */
} LuxRingOrder;

typedef struct LuxRingOptions {
  size_t size;            /**< A power of two. */
  const uint64_t* moduli; /**< Odd primes, each 1 mod the root's order. Those below 2^60 are faster. */
  size_t modulus_count;
  LuxRingKind kind;
  LuxRingOrder order;
  /** A root for each prime, or NULL for the roots of lux_ntt_forward(): g^((q - 1) / order), where g is the
      smallest quadratic non-residue that is at least 3. */
  const uint64_t* roots;
} LuxRingOptions;

/** Flags of the products. */
#define LUX_RING_SHARED 1u     /**< `b` is one element, which multiplies every element of `a`. */
#define LUX_RING_ACCUMULATE 2u /**< lux_ring_pointwise() adds its products to what `output` holds. */
#define LUX_RING_VALUES 4u     /**< The `b` of lux_ring_multiply() has been transformed already. */

/** Makes the tables of both directions on the context's device. */
LUX_API LuxError lux_ring_create(LuxGPU* gpu, const LuxRingOptions* options, LuxRing** ring);
/** Waits for the work that uses `ring`, and frees it. It may follow lux_gpu_destroy(). */
LUX_API void lux_ring_destroy(LuxRing* ring);
/** The bytes of device memory that the tables take; 0 for NULL. */
LUX_API uint64_t lux_ring_memory(const LuxRing* ring);
/** The smallest root of that order, a power of two, mod a prime: the one that SEAL and HEXL choose. */
LUX_API LuxError lux_ring_smallest_root(uint64_t modulus, uint64_t order, uint64_t* root);

/** From coefficients to values. */
LUX_API LuxError lux_ring_forward(LuxGPU* gpu, const LuxRing* ring, LuxBuffer input, size_t count,
                                  LuxBuffer output, LuxStream* stream);
/** From values to coefficients, with the factor 1 / size. */
LUX_API LuxError lux_ring_inverse(LuxGPU* gpu, const LuxRing* ring, LuxBuffer input, size_t count,
                                  LuxBuffer output, LuxStream* stream);
/** Multiplies word by word, which on values is the ring's product. Takes LUX_RING_SHARED and _ACCUMULATE. */
LUX_API LuxError lux_ring_pointwise(LuxGPU* gpu, const LuxRing* ring, LuxBuffer a, LuxBuffer b, size_t count,
                                    uint32_t flags, LuxBuffer output, LuxStream* stream);
/** The ring's product, from coefficients to coefficients in one call. Takes LUX_RING_SHARED and _VALUES. */
LUX_API LuxError lux_ring_multiply(LuxGPU* gpu, const LuxRing* ring, LuxBuffer a, LuxBuffer b, size_t count,
                                   uint32_t flags, LuxBuffer output, LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
