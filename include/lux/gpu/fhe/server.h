/**
 * @file
 * Computing on TFHE ciphertexts, with no secret. Part of lux/gpu/fhe.h.
 *
 * A batch is its ciphertexts, one after another. An output may be the same buffer as an input of the same
 * form, except in lux_fhe_combine(), and overlaps nothing else. With all its buffers in device memory, each
 * call that takes a stream only queues.
 */
#ifndef LUX_GPU_FHE_SERVER_H
#define LUX_GPU_FHE_SERVER_H

#include <lux/gpu/fhe/params.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Linear operations
 * They are exact, and act on messages mod 2p. The noise grows with the 2-norm of the weights.
 * @{ */

/** output = a_weight a + b_weight b + constant, for each of `count` ciphertexts. `constant` is a message. An
    operand whose weight is 0 is not read, and may be left out. */
LUX_API LuxError lux_fhe_linear(LuxGPU* gpu, const LuxFheParams* params, LuxFheForm form, LuxBuffer a,
                                int64_t a_weight, LuxBuffer b, int64_t b_weight, int64_t constant,
                                size_t count, LuxBuffer output, LuxStream* stream);

/** The index that stands for the message 1, so that its weight is a constant. */
#define LUX_FHE_ONE UINT32_MAX

typedef struct LuxFheTerm {
  uint32_t index; /**< Of an input, or LUX_FHE_ONE. */
  int32_t weight;
} LuxFheTerm;

/** Each of `count` outputs is the sum of its `width` terms, which are LuxFheTerm [count][width]. A term of
    weight 0 fills a short row. Any other whose index is past the inputs is refused if `terms` is in host
    memory, and otherwise counts as 0. */
LUX_API LuxError lux_fhe_combine(LuxGPU* gpu, const LuxFheParams* params, LuxFheForm form, LuxBuffer inputs,
                                 size_t input_count, LuxBuffer terms, size_t width, size_t count,
                                 LuxBuffer output, LuxStream* stream);

/** @}
 * @name Key switch and bootstrap
 * @{ */

typedef enum LuxFheMode LUX_ENUM_BASE {
  /** The same words on every backend. It is needed wherever ciphertexts are hashed or compared. */
  LUX_FHE_EXACT = 0,
  /** One FP64 FFT, a few times as fast. Its results decrypt alike, but their words depend on the backend, the
      processor, the size of the batch and the library's version. */
  LUX_FHE_FFT = 1,
} LuxFheMode;

/** Evaluation keys, transformed and resident on one device of one backend. Many threads and streams may use
    them at once. */
typedef struct LuxFheKeys LuxFheKeys;

/** Copies the words of lux_fhe_keys_generate(), and waits. Either key may be left out; the calls that need it
    are then refused. */
LUX_API LuxError lux_fhe_keys_load(LuxGPU* gpu, const LuxFheParams* params, LuxFheMode mode,
                                   LuxBuffer bootstrap_key, LuxBuffer switch_key, LuxFheKeys** keys);
/** Waits for the work that any context has queued with them, and frees them. It may follow lux_gpu_destroy().
 */
LUX_API void lux_fhe_keys_destroy(LuxFheKeys* keys);
/** The bytes of device memory that they hold. */
LUX_API uint64_t lux_fhe_keys_memory(const LuxFheKeys* keys);

/** The lookup tables of a batch. */
typedef struct LuxFheTables {
  LuxBuffer tables; /**< [count][N] words, as from lux_fhe_table(). */
  size_t count;
  /** A uint32_t for each ciphertext. One past the tables is refused in host memory, and in device memory
     picks a table of zeros. If they are left out, there is one table for all, or one for each. */
  LuxBuffer indices;
} LuxFheTables;

/** A key switch and then a bootstrap, from large ciphertexts to large ones. Each output holds its table's
   value at the input's message, with noise that does not depend on the input's. */
LUX_API LuxError lux_fhe_apply(LuxGPU* gpu, const LuxFheKeys* keys, LuxBuffer input, size_t count,
                               LuxFheTables tables, LuxBuffer output, LuxStream* stream);
/** The key switch alone, from large to small. It is exact in both modes. */
LUX_API LuxError lux_fhe_keyswitch(LuxGPU* gpu, const LuxFheKeys* keys, LuxBuffer input, size_t count,
                                   LuxBuffer output, LuxStream* stream);
/** The bootstrap alone, from small to large. */
LUX_API LuxError lux_fhe_bootstrap(LuxGPU* gpu, const LuxFheKeys* keys, LuxBuffer input, size_t count,
                                   LuxFheTables tables, LuxBuffer output, LuxStream* stream);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
