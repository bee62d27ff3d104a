/**
 * @file
 * What needs TFHE's secret key. Part of lux/gpu/fhe.h.
 *
 * These calls run on the host's threads, take host memory only, and leave their messages in
 * lux_gpu_error(NULL). No branch or address in them depends on a key, a message or noise, except to refuse
 * it. Each takes a new seed from the operating system. No two buffers of a call overlap.
 */
#ifndef LUX_GPU_FHE_CLIENT_H
#define LUX_GPU_FHE_CLIENT_H

#include <lux/gpu/fhe/params.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The small and the large key of one parameter set. Many threads may use it at once. */
typedef struct LuxFheSecret LuxFheSecret;

LUX_API LuxError lux_fhe_secret_create(const LuxFheParams* params, LuxFheSecret** secret);
/** From n and k N words, each 0 or 1. */
LUX_API LuxError lux_fhe_secret_import(const LuxFheParams* params, LuxBuffer small_key, LuxBuffer large_key,
                                       LuxFheSecret** secret);
/** To the same words, which the caller must protect and wipe. */
LUX_API LuxError lux_fhe_secret_export(const LuxFheSecret* secret, LuxBuffer small_key, LuxBuffer large_key);
/** Wipes and frees it. */
LUX_API void lux_fhe_secret_destroy(LuxFheSecret* secret);

/** Writes new evaluation keys, which are public: the words [n][(k + 1) levels][k + 1][N], and
    [k N][switch_levels][n + 1]. Either may be left out. */
LUX_API LuxError lux_fhe_keys_generate(const LuxFheSecret* secret, LuxBuffer bootstrap_key,
                                       LuxBuffer switch_key);

/** Encrypts `count` words, each below p. */
LUX_API LuxError lux_fhe_encrypt(const LuxFheSecret* secret, LuxFheForm form, LuxBuffer messages,
                                 size_t count, LuxBuffer ciphertexts);
/** Gives `count` words below 2p: a message of p or more has run into the padding bit. */
LUX_API LuxError lux_fhe_decrypt(const LuxFheSecret* secret, LuxFheForm form, LuxBuffer ciphertexts,
                                 size_t count, LuxBuffer messages);
/** The same without the rounding: each body less its mask's product with the key, for measuring noise. Keep
    phases secret, since a few thousand give the key away. */
LUX_API LuxError lux_fhe_phases(const LuxFheSecret* secret, LuxFheForm form, LuxBuffer ciphertexts,
                                size_t count, LuxBuffer phases);

#ifdef __cplusplus
}
#endif

#endif
