/**
 * @file
 * Evaluation keys for q = 2^64 in a backend's own layout, and the entries that use them. Part of
 * lux/gpu/plugin/fhe.h. The core owns a key's memory. Every buffer here is 16-byte aligned device memory, and
 * every entry but a `plan` only queues.
 */
#ifndef LUX_GPU_PLUGIN_FHE_KEYS_H
#define LUX_GPU_PLUGIN_FHE_KEYS_H

#include <lux/gpu/plugin/runtime.h>

/** A bootstrap key. */
typedef struct LuxRotationKey {
  uint32_t n, N, k, levels, base_log;
  bool exact; /**< Otherwise the products are those of one FP64 FFT. */
  LuxBuffer data;
} LuxRotationKey;

typedef struct LuxRotationOps {
  /** Sets `data.size` from the fields before it, or to 0 if the backend has no such form for the shape. */
  LuxError (*plan)(LuxQueue* queue, LuxRotationKey* key);
  /** From the words [n][(k + 1) levels][k + 1][N]. */
  LuxError (*fill)(LuxQueue* queue, const LuxRotationKey* key, LuxBuffer words);
  /** As lux_blind_rotate(), in place on `accumulators`, which are uint64 [count][k + 1][N]. `rotations` are
      the switched masks: uint32 [count][n], each below 2N. */
  LuxError (*rotate)(LuxQueue* queue, const LuxRotationKey* key, LuxBuffer rotations, LuxBuffer accumulators,
                     size_t count);
} LuxRotationOps;

/** A key-switching key. */
typedef struct LuxSwitchKey {
  uint32_t n_in, n_out, levels, base_log;
  LuxBuffer data;
} LuxSwitchKey;

typedef struct LuxSwitchOps {
  /** Sets `data.size` from the fields before it, or to 0 if the backend has no such form for the shape. */
  LuxError (*plan)(LuxQueue* queue, LuxSwitchKey* key);
  /** From the words [n_in][levels][n_out + 1]. */
  LuxError (*fill)(LuxQueue* queue, const LuxSwitchKey* key, LuxBuffer words);
  /** As lux_tfhe_keyswitch(), word for word, on `count` ciphertexts. `input` and `output` do not overlap, and
      need only 8-byte alignment. */
  LuxError (*apply)(LuxQueue* queue, const LuxSwitchKey* key, LuxBuffer input, LuxBuffer output,
                    size_t count);
} LuxSwitchOps;

#endif
