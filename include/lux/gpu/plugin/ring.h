/**
 * @file
 * A backend's ring family: polynomials whose coefficients are 64-bit words. Part of lux/gpu/backend_plugin.h.
 *
 * An *element* is uint64 [prime_count][2^bits]: one polynomial for each prime of a transform. Every array is
 * 8-byte aligned. Input words need not be reduced, and output words are. On the CPU no entry keeps a copy of
 * its data, and the time of each is the same for all reduced data.
 */
#ifndef LUX_GPU_PLUGIN_RING_H
#define LUX_GPU_PLUGIN_RING_H

#include <lux/gpu/backend_plugin.h>

typedef struct LuxRingPrime {
  uint64_t modulus;
  uint64_t root; /**< Of order 2^bits, or twice that if negacyclic. The same in both directions. */
} LuxRingPrime;

/** One direction of a planned transform. The core owns the tables' memory, and the backend chooses what it
    holds. */
typedef struct LuxRingTransform {
  uint32_t bits; /**< log2 of the size. */
  uint32_t prime_count;
  const LuxRingPrime* primes; /**< Host memory. */
  bool negacyclic, inverse;
  LuxBuffer tables; /**< Device memory. */
} LuxRingTransform;

/** out[i][c] = (out[i][c] +) the sum over r of a[i][r] b[i][r][c], word by word, where each is an element. */
typedef struct LuxRingSum {
  size_t count, rows, columns; /**< The ranges of i, r and c. */
  bool shared;                 /**< All i have the same b, which is then [r][c]. */
  bool accumulate;
  LuxBuffer a, b, out; /**< With one row and one column, `out` may be `a`, or a `b` of its own size. */
} LuxRingSum;

typedef struct LuxRingOps {
  size_t size;
  /** Sets `tables.size` from the fields before it, to at least 1. */
  LuxError (*plan)(LuxQueue* queue, LuxRingTransform* transform);
  /** Fills the tables, and waits. */
  LuxError (*fill)(LuxQueue* queue, const LuxRingTransform* transform);
  /** Transforms the elements that `input` holds, in any memory. `output` is `input` or does not overlap it.
      The values are in bit-reversed order unless `natural`. */
  LuxError (*transform)(LuxQueue* queue, const LuxRingTransform* transform, bool natural, LuxBuffer input,
                        LuxBuffer output);
  /** The same in place and in natural order, on `count` separate elements in host memory. */
  LuxError (*transform_each)(LuxQueue* queue, const LuxRingTransform* transform, uint64_t* const* elements,
                             size_t count);

  /** This and the next two take device memory and odd primes, and only queue. */
  LuxError (*multiply)(LuxQueue* queue, const LuxRingTransform* transform, const LuxRingSum* sum);
  /** Makes an element of each polynomial in `words`. A word counts as the integer nearest to 0 in its class
      mod `modulus`, where 0 is 2^64. */
  LuxError (*split)(LuxQueue* queue, const LuxRingTransform* transform, uint64_t modulus, LuxBuffer words,
                    LuxBuffer elements);
  /** The way back, from reduced elements: the integer nearest to 0 that has those residues is taken mod
      `modulus`, and replaces the word or is added to it. There is one prime, which is `modulus`, or there are
      at most four, each between 2^49 and 2^50. */
  LuxError (*join)(LuxQueue* queue, const LuxRingTransform* transform, uint64_t modulus, bool accumulate,
                   LuxBuffer elements, LuxBuffer words);

  /** The expected time of `steps` calls that together transform `polynomials` of 2^bits words, and of moving
      `host_bytes` to or from the device. AUTO picks a backend by it. */
  double (*seconds)(LuxQueue* queue, uint32_t bits, size_t polynomials, size_t steps, size_t host_bytes);
} LuxRingOps;

#endif
