/**
 * @file
 * TFHE's parameter sets and lookup tables. Part of lux/gpu/fhe.h.
 *
 * The modulus is 2^64, and a word is a uint64_t. With p = 2^message_bits, a message m is below p and is
 * encoded as m 2^63 / p. The word's top bit is the *padding bit*, which must be clear at a bootstrap.
 *
 * A call without a context leaves its message in lux_gpu_error(NULL).
 */
#ifndef LUX_GPU_FHE_PARAMS_H
#define LUX_GPU_FHE_PARAMS_H

#include <lux/gpu/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum LuxFheDistribution LUX_ENUM_BASE {
  /** Uniform from -2^bits to 2^bits, with half the weight on each end. `bits` is a whole number. */
  LUX_FHE_TUNIFORM = 1,
  /** Normal, with the standard deviation 2^bits, and rounded. */
  LUX_FHE_GAUSSIAN = 2,
} LuxFheDistribution;

/** The noise that an encryption adds to a word. */
typedef struct LuxFheNoise {
  LuxFheDistribution distribution;
  double bits; /**< 1 to 58. */
} LuxFheNoise;

/** The library checks that a set is well formed. It cannot tell whether the set is secure, or how often it
    fails. */
typedef struct LuxFheParams {
  uint32_t n;                              /**< The bits of the small key. */
  uint32_t N, k;                           /**< The large key is k polynomials of N bits. */
  uint32_t levels, base_log;               /**< The bootstrap key's gadget. */
  uint32_t switch_levels, switch_base_log; /**< The key-switching key's gadget. */
  uint32_t message_bits;                   /**< At least 1, and p is at most N/2. It counts carry bits too. */
  LuxFheNoise lwe_noise, glwe_noise;       /**< Under the small key, and under the large one. */
} LuxFheParams;

typedef enum LuxFheSetName LUX_ENUM_BASE {
  /** TFHE-rs's default, for 2 message and 2 carry bits: n = 918, N = 2048. */
  LUX_FHE_DEFAULT = 0,
  /** The TFHE library's set of 2020, for one bit: n = 630, N = 1024. It is now below 128 bits of security. */
  LUX_FHE_LEGACY_630 = 1,
  /** After TFHE-rs's set of version 0.3, for 4 bits: n = 742, N = 2048. It is dated, and fails too often for
     a service whose users can see failures. */
  LUX_FHE_LEGACY_742 = 2,
} LuxFheSetName;

typedef struct LuxFheSet {
  const char* name;
  LuxFheParams params;
  /** The failure rate holds for a sum of independent bootstrap outputs, or fresh encryptions, whose weights
      have at most this 2-norm. */
  uint32_t max_norm;
  const char* security; /**< The level and its source, in words. */
  const char* failure;  /**< The same for the probability that a bootstrap gives a wrong message. */
} LuxFheSet;

/** A named set, which lives as long as the process. NULL past the last. */
LUX_API const LuxFheSet* lux_fhe_set(LuxFheSetName name);

/** The key that a ciphertext is under. A ciphertext is its mask, a word for each key bit, and then its body.
 */
typedef enum LuxFheForm LUX_ENUM_BASE {
  LUX_FHE_LARGE = 0, /**< k N + 1 words: the form to keep, to send and to add. */
  LUX_FHE_SMALL = 1, /**< n + 1 words: the form between a key switch and a bootstrap. */
} LuxFheForm;

/** In bytes. */
typedef struct LuxFheSizes {
  size_t large_ciphertext, small_ciphertext;
  size_t table, bootstrap_key, switch_key;
} LuxFheSizes;

LUX_API LuxError lux_fhe_sizes(const LuxFheParams* params, LuxFheSizes* sizes);

/** Writes the lookup table of `function` to host memory. It calls `function` once for each message below p,
    and takes the results mod 2p. */
LUX_API LuxError lux_fhe_table(const LuxFheParams* params, uint64_t (*function)(uint64_t message, void* user),
                               void* user, LuxBuffer table);

#ifdef __cplusplus
}
#endif

#endif
