/**
 * @file
 * A backend's fhe family: the small steps of TFHE, for any modulus. Part of lux/gpu/backend_plugin.h.
 *
 * Every buffer is device memory, aligned for its elements; on the CPU any memory will do. A step only queues,
 * and its count is not 0. Input words need not be reduced, except an accumulator's. Output words are.
 */
#ifndef LUX_GPU_PLUGIN_FHE_H
#define LUX_GPU_PLUGIN_FHE_H

#include <lux/gpu/fhe/server.h>
#include <lux/gpu/plugin/fhe_keys.h>

/** The arguments of lux_tfhe_bootstrap(). */
typedef struct LuxBootstrapShape {
  uint32_t n, N, k, levels, base_log;
  uint64_t q;
} LuxBootstrapShape;

/** A batch of blind rotations. */
typedef struct LuxRotations {
  LuxBootstrapShape shape;
  size_t count;
  LuxBuffer masks;        /**< uint32 [count][n], each below 2N. */
  LuxBuffer bodies;       /**< uint32 [count], likewise. */
  LuxBuffer accumulators; /**< uint64 [count][k + 1][N]. */
} LuxRotations;

/** The arguments of lux_fhe_linear(), with the constant as a word. An operand of weight 0 is empty. */
typedef struct LuxLinearTask {
  size_t count, words;
  LuxBuffer a, b, output;
  uint64_t a_weight, b_weight, constant;
} LuxLinearTask;

/** Those of lux_fhe_combine(), for the inputs from `first_input` on. Unless that is 0, the step adds to
    `output`, and leaves out the constants. */
typedef struct LuxCombineTask {
  size_t count, words, width, first_input;
  LuxBuffer inputs, terms, output;
  uint64_t one; /**< The encoding of the message 1. */
} LuxCombineTask;

typedef struct LuxFheOps {
  size_t size;
  const LuxRotationOps* rotation;
  const LuxSwitchOps* key_switch;

  /** Sets the masks and bodies from ciphertexts of n + 1 words. The centred switch needs q = 2^64. */
  LuxError (*switch_modulus)(LuxQueue* queue, const LuxRotations* batch, bool centred, LuxBuffer input);
  /** Sets each accumulator to (0, .., 0, X^-body table). */
  LuxError (*start)(LuxQueue* queue, const LuxRotations* batch, const LuxFheTables* tables);
  /** The digits of X^mask[step] accumulator - accumulator, as int64 [count][k + 1][levels][N]. */
  LuxError (*digits)(LuxQueue* queue, const LuxRotations* batch, uint32_t step, LuxBuffer digits);
  /** The accumulators' constant terms, as ciphertexts of k N + 1 words. */
  LuxError (*extract)(LuxQueue* queue, const LuxRotations* batch, LuxBuffer output);
  /** As LuxSwitchOps::apply, for any modulus and shape. The key's data is its plain words. */
  LuxError (*switch_by_words)(LuxQueue* queue, const LuxSwitchKey* key, uint64_t q, LuxBuffer input,
                              LuxBuffer output, size_t count);
  /** These two are mod 2^64. */
  LuxError (*linear)(LuxQueue* queue, const LuxLinearTask* task);
  LuxError (*combine)(LuxQueue* queue, const LuxCombineTask* task);

  /** The ciphertexts that the backend rotates at once. A batch is best cut into multiples of it. */
  size_t (*wave)(LuxQueue* queue);
  /** The words of a bootstrap key that it is best to transform at a time, for a single rotation. A shape that
   * `rotation->plan` accepts, it accepts with a smaller n too. */
  size_t key_piece_words;
  /** The expected time of one ciphertext's call with a key in host memory, by which AUTO picks a backend: of
      filling an exact key and rotating by it, and of switch_by_words(). */
  double (*rotation_seconds)(LuxQueue* queue, size_t key_words, uint32_t n);
  double (*switch_seconds)(LuxQueue* queue, size_t key_words, uint64_t q);
} LuxFheOps;

#endif
