/**
 * @file
 * Lux GPU: blockchain cryptography and tensors on the CPU and on GPUs.
 *
 * Rules for every call:
 * - Integer and cryptographic results are the same bytes on every backend, CPU level and batch size.
 * - A bad argument gives LUX_ERROR_INVALID_ARGUMENT or NULL, leaves the outputs as they were, and sets a
 *   message for lux_gpu_error(). The library never aborts, prints or lets an exception out.
 * - In a batch of verdicts a bad item is false, and the call returns LUX_OK. A call that fails sets all its
 *   verdicts to false, if their pointer and count are usable.
 * - An empty batch returns LUX_OK and accepts NULL pointers.
 * - Byte buffers need no alignment. An output may be the same buffer as an input of its type and size.
 * - Calls on host buffers return with their result written. Tensor calls may queue; reading a result waits.
 * - A context may be used from many threads at once.
 */
#ifndef LUX_GPU_H
#define LUX_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LUX_GPU_VERSION_MAJOR 0
#define LUX_GPU_VERSION_MINOR 2
#define LUX_GPU_VERSION_PATCH 0

#if defined(__GNUC__) && !defined(_WIN32)
#define LUX_API __attribute__((visibility("default")))
#else
#define LUX_API
#endif

/* C lets a caller pass any int as an enum. A fixed type makes that defined in C++ too, so it can be refused.
 */
#ifdef __cplusplus
#define LUX_ENUM_BASE : int
#else
#define LUX_ENUM_BASE
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** A context: a backend, one of its devices, and a stream of its own. */
typedef struct LuxGPU LuxGPU;
/** A dense, row-major, immutable array of 1 to 8 dimensions, each at least 1. */
typedef struct LuxTensor LuxTensor;
/** An ordered queue of device work. */
typedef struct LuxStream LuxStream;
/** A point in a stream, to wait for or to time. */
typedef struct LuxEvent LuxEvent;

typedef enum LuxBackend LUX_ENUM_BASE {
  /** The first of CUDA, Metal, WebGPU and CPU that is available, or the one that the environment variable
      LUX_GPU_BACKEND names. Without that variable, a host-buffer call runs on the CPU when that is faster. */
  LUX_BACKEND_AUTO = 0,
  LUX_BACKEND_CPU = 1,
  LUX_BACKEND_METAL = 2,
  LUX_BACKEND_CUDA = 3,
  LUX_BACKEND_DAWN = 4, /**< WebGPU. */
} LuxBackend;

typedef enum LuxDtype LUX_ENUM_BASE {
  LUX_FLOAT32 = 0,
  LUX_FLOAT16 = 1,
  LUX_BFLOAT16 = 2,
  LUX_INT32 = 3,
  LUX_INT64 = 4,
  LUX_UINT32 = 5,
  LUX_UINT64 = 6,
  LUX_BOOL = 7, /**< One byte, 0 or 1. */
  LUX_INT8 =
      16, /**< Quantised values (lux/gpu/nn.h). They can be made, moved and read, but not computed with. */
} LuxDtype;

typedef enum LuxError LUX_ENUM_BASE {
  LUX_OK = 0,
  LUX_ERROR_INVALID_ARGUMENT = 1,
  LUX_ERROR_OUT_OF_MEMORY = 2,
  LUX_ERROR_BACKEND_NOT_AVAILABLE = 3,
  LUX_ERROR_DEVICE_NOT_FOUND = 4,
  LUX_ERROR_KERNEL_FAILED = 5,
  LUX_ERROR_NOT_SUPPORTED = 6, /**< The named backend lacks the call; it never falls back to the CPU. */
} LuxError;

typedef enum LuxCurve LUX_ENUM_BASE {
  LUX_CURVE_BLS12_381 = 0,
  LUX_CURVE_BN254 = 1,
  LUX_CURVE_SECP256K1 = 2,
  LUX_CURVE_ED25519 = 3,
} LuxCurve;

/** A device's description. The strings live as long as the process. */
typedef struct LuxDeviceInfo {
  LuxBackend backend;
  int index;
  const char* name;
  const char* vendor;
  uint64_t memory_total;     /**< Bytes. */
  uint64_t memory_available; /**< Bytes free at the time of the query. */
  bool is_discrete;
  bool is_unified_memory;
  int compute_units; /**< Multiprocessors of a GPU; usable hardware threads of the CPU. */
  int max_workgroup_size;
} LuxDeviceInfo;

/** One secp256k1 signature and the digest that it signs: 128 bytes, values big-endian, padding ignored. */
typedef struct LuxEcrecoverInput {
  uint8_t r[32];
  uint8_t s[32];
  uint8_t
      v; /**< 0, 1, 27, 28, or an EIP-155 value from 35 to 255. For chain ids above 109 pass the parity. */
  uint8_t _pad[3];
  uint8_t msg_hash[32];
  uint8_t _pad2[28];
} LuxEcrecoverInput;

/** A signer's Ethereum address: 32 bytes, all zero for an invalid signature. */
typedef struct LuxEcrecoverOutput {
  uint8_t address[20];
  uint8_t valid; /**< 1 or 0. */
  uint8_t _pad[11];
} LuxEcrecoverOutput;

/** An element of the BN254 scalar field: little-endian limbs, not in Montgomery form. */
typedef struct LuxFr256 {
  uint64_t limbs[4];
} LuxFr256;

/** @name Contexts
 * @{ */

/** Creates a context on LUX_BACKEND_AUTO. NULL on failure; lux_gpu_error(NULL) says why. */
LUX_API LuxGPU* lux_gpu_create(void);
/** Creates a context on the first device of `backend`. NULL if that backend is absent. */
LUX_API LuxGPU* lux_gpu_create_with_backend(LuxBackend backend);
/** Creates a context on one device of `backend`. NULL if the backend or the device is absent. */
LUX_API LuxGPU* lux_gpu_create_with_device(LuxBackend backend, int device_index);
/** Destroys a context. Its tensors, buffers, streams and events stay valid. NULL does nothing. */
LUX_API void lux_gpu_destroy(LuxGPU* gpu);
/** The context's backend: for AUTO the one that was picked. LUX_BACKEND_AUTO if `gpu` is NULL. */
LUX_API LuxBackend lux_gpu_backend(LuxGPU* gpu);
/** The name of the context's backend, or "unknown" if `gpu` is NULL. */
LUX_API const char* lux_gpu_backend_name(LuxGPU* gpu);
/** Moves the context to the first device of `backend`; on its present backend it keeps its device. An absent
    backend gives LUX_ERROR_BACKEND_NOT_AVAILABLE and changes nothing. */
LUX_API LuxError lux_gpu_set_backend(LuxGPU* gpu, LuxBackend backend);
/** Describes the context's device. */
LUX_API LuxError lux_gpu_device_info(LuxGPU* gpu, LuxDeviceInfo* info);
/** Waits for the context's own stream and the streams made from it, on every backend that it has had. */
LUX_API LuxError lux_gpu_sync(LuxGPU* gpu);
/** The calling thread's last message, or "". With NULL: why this thread's last create failed, or a later
 * lux_device_info() or CPU setting. The text is valid until the thread's next call. */
LUX_API const char* lux_gpu_error(LuxGPU* gpu);

/** @}
 * @name Backends and devices
 * @{ */

/** The number of available backends, the CPU included. */
LUX_API int lux_backend_count(void);
/** Whether `backend` loads and has a device. False for LUX_BACKEND_AUTO. */
LUX_API bool lux_backend_available(LuxBackend backend);
/** "auto", "cpu", "metal", "cuda" or "webgpu"; "unknown" for any other value. */
LUX_API const char* lux_backend_name(LuxBackend backend);
/** The number of devices of `backend`, or of the one that AUTO picks; 0 if it is absent. */
LUX_API int lux_device_count(LuxBackend backend);
/** Describes a device. On failure lux_gpu_error(NULL) says why the backend or the device is absent. */
LUX_API LuxError lux_device_info(LuxBackend backend, int index, LuxDeviceInfo* info);

/** @}
 * @name Tensors
 * An operation returns a new tensor for the caller to destroy, or NULL with a message. Operands have one
 * type, which the result shares. "Numeric" is any type but LUX_BOOL and LUX_INT8. Integers wrap; 16-bit
 * floats accumulate in float32; NaN propagates, through max, min and relu too. An operand of another backend
 * is copied over.
 * @{ */

/** A tensor of zeros, of any type. */
LUX_API LuxTensor* lux_tensor_zeros(LuxGPU* gpu, const int64_t* shape, int ndim, LuxDtype dtype);
/** A tensor of ones, of any type. */
LUX_API LuxTensor* lux_tensor_ones(LuxGPU* gpu, const int64_t* shape, int ndim, LuxDtype dtype);
/** A tensor filled with `value`, converted as by lux_tensor_cast(). */
LUX_API LuxTensor* lux_tensor_full(LuxGPU* gpu, const int64_t* shape, int ndim, LuxDtype dtype, double value);
/** A copy of row-major host data, which is free for reuse when the call returns. */
LUX_API LuxTensor* lux_tensor_from_data(LuxGPU* gpu, const void* data, const int64_t* shape, int ndim,
                                        LuxDtype dtype);
/** Destroys a tensor, before or after its context. NULL does nothing. */
LUX_API void lux_tensor_destroy(LuxTensor* tensor);
/** The number of dimensions; 0 for NULL. */
LUX_API int lux_tensor_ndim(LuxTensor* tensor);
/** The length of dimension `dim`, counted from 0; 0 for a missing dimension. */
LUX_API int64_t lux_tensor_shape(LuxTensor* tensor, int dim);
/** The number of elements; 0 for NULL. */
LUX_API int64_t lux_tensor_size(LuxTensor* tensor);
/** The element type; LUX_FLOAT32 for NULL. */
LUX_API LuxDtype lux_tensor_dtype(LuxTensor* tensor);
/** Waits for the tensor and copies it to `data`, which holds `size` bytes: at least as many as needed. */
LUX_API LuxError lux_tensor_to_host(LuxTensor* tensor, void* data, size_t size);

/** a + b: numeric, with NumPy broadcasting. */
LUX_API LuxTensor* lux_tensor_add(LuxGPU* gpu, LuxTensor* a, LuxTensor* b);
/** a - b: numeric, with NumPy broadcasting. */
LUX_API LuxTensor* lux_tensor_sub(LuxGPU* gpu, LuxTensor* a, LuxTensor* b);
/** a * b: numeric, with NumPy broadcasting. */
LUX_API LuxTensor* lux_tensor_mul(LuxGPU* gpu, LuxTensor* a, LuxTensor* b);
/** a / b: numeric, with NumPy broadcasting. Integer division truncates, and x / 0 is 0. */
LUX_API LuxTensor* lux_tensor_div(LuxGPU* gpu, LuxTensor* a, LuxTensor* b);
/** [..., M, K] times [..., K, N]: numeric; the leading dimensions broadcast. float32 is never plain TF32. */
LUX_API LuxTensor* lux_tensor_matmul(LuxGPU* gpu, LuxTensor* a, LuxTensor* b);

/** -t: numeric. */
LUX_API LuxTensor* lux_tensor_neg(LuxGPU* gpu, LuxTensor* t);
/** e^t: floats. */
LUX_API LuxTensor* lux_tensor_exp(LuxGPU* gpu, LuxTensor* t);
/** The natural logarithm: floats. */
LUX_API LuxTensor* lux_tensor_log(LuxGPU* gpu, LuxTensor* t);
/** The square root: floats. */
LUX_API LuxTensor* lux_tensor_sqrt(LuxGPU* gpu, LuxTensor* t);
/** |t|: numeric. */
LUX_API LuxTensor* lux_tensor_abs(LuxGPU* gpu, LuxTensor* t);
/** The hyperbolic tangent: floats. */
LUX_API LuxTensor* lux_tensor_tanh(LuxGPU* gpu, LuxTensor* t);
/** 1 / (1 + e^-t): floats. */
LUX_API LuxTensor* lux_tensor_sigmoid(LuxGPU* gpu, LuxTensor* t);
/** max(t, 0): numeric. */
LUX_API LuxTensor* lux_tensor_relu(LuxGPU* gpu, LuxTensor* t);
/** t / 2 * (1 + tanh(sqrt(2 / pi) * (t + 0.044715 t^3))): floats. */
LUX_API LuxTensor* lux_tensor_gelu(LuxGPU* gpu, LuxTensor* t);

/** The sum of all elements: numeric; pairwise or better, and the same from run to run. NaN on error. */
LUX_API float lux_tensor_reduce_sum(LuxGPU* gpu, LuxTensor* t);
/** The largest element: numeric. NaN on error. */
LUX_API float lux_tensor_reduce_max(LuxGPU* gpu, LuxTensor* t);
/** The smallest element: numeric. NaN on error. */
LUX_API float lux_tensor_reduce_min(LuxGPU* gpu, LuxTensor* t);
/** The mean of all elements: numeric. NaN on error. */
LUX_API float lux_tensor_reduce_mean(LuxGPU* gpu, LuxTensor* t);

/** Sums over `axes` and drops them: numeric. Negative axes count from the end; `naxes` 0 means all; a full
    reduction has shape [1]; a repeated or missing axis is an error. */
LUX_API LuxTensor* lux_tensor_sum(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes);
/** The mean over `axes`, which are as in lux_tensor_sum(): floats. */
LUX_API LuxTensor* lux_tensor_mean(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes);
/** The maximum over `axes`, which are as in lux_tensor_sum(): numeric. */
LUX_API LuxTensor* lux_tensor_max(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes);
/** The minimum over `axes`, which are as in lux_tensor_sum(): numeric. */
LUX_API LuxTensor* lux_tensor_min(LuxGPU* gpu, LuxTensor* t, const int* axes, int naxes);

/** Softmax along `axis`, which may be negative: floats. -inf gives 0; a row of only -inf gives NaN. */
LUX_API LuxTensor* lux_tensor_softmax(LuxGPU* gpu, LuxTensor* t, int axis);
/** The logarithm of the softmax along `axis`, computed without underflow: floats. */
LUX_API LuxTensor* lux_tensor_log_softmax(LuxGPU* gpu, LuxTensor* t, int axis);
/** (t - mean) / sqrt(variance + eps) * gamma + beta over the last axis, with the biased variance: floats.
    `gamma` and `beta` have that axis's length, and each may be NULL. */
LUX_API LuxTensor* lux_tensor_layer_norm(LuxGPU* gpu, LuxTensor* t, LuxTensor* gamma, LuxTensor* beta,
                                         float eps);
/** t / sqrt(mean(t^2) + eps) * weight over the last axis: floats. `weight` may be NULL. */
LUX_API LuxTensor* lux_tensor_rms_norm(LuxGPU* gpu, LuxTensor* t, LuxTensor* weight, float eps);
/** Reverses all axes: any type. */
LUX_API LuxTensor* lux_tensor_transpose(LuxGPU* gpu, LuxTensor* t);
/** A copy on the context's backend: any type. */
LUX_API LuxTensor* lux_tensor_copy(LuxGPU* gpu, LuxTensor* t);

/** @}
 * @name Hashes and ecrecover
 * @{ */

/** Unkeyed BLAKE3 of `num_hashes` messages that lie end to end in `inputs`; 32 bytes each to `outputs`. */
LUX_API LuxError lux_blake3_hash(LuxGPU* gpu, const uint8_t* inputs, uint8_t* outputs,
                                 const size_t* input_lens, size_t num_hashes);
/** Ethereum's Keccak-256 (padding 0x01, not SHA-3's) of `num_inputs` messages that lie end to end in
   `inputs`; 32 bytes each to `outputs`. */
LUX_API LuxError lux_gpu_keccak256_batch(LuxGPU* gpu, const uint8_t* inputs, uint8_t* outputs,
                                         const size_t* input_lens, size_t num_inputs);
/** Recovers each signer's address. r and s lie in [1, n - 1]; high s is accepted, as the EVM's precompile
   does. An EVM first checks that its v is 27 or 28. For transactions, see lux_ecrecover() in
   lux/gpu/signature.h. */
LUX_API LuxError lux_gpu_ecrecover_batch(LuxGPU* gpu, const LuxEcrecoverInput* signatures,
                                         LuxEcrecoverOutput* addresses, size_t num_signatures);

/** @}
 * @name Curves
 * Coordinates are little-endian and in Montgomery form, with R = 2^256, or 2^384 for BLS12-381; an Fp2
 * element is c0, then c1. An affine point is x, y, an infinity flag and 7 ignored bytes; a Jacobian one is X,
 * Y, Z. A non-zero flag, affine (0, 0) and Z = 0 are infinity. Results have Z = 1, or are all zero for
 * infinity.
 *
 * A scalar is 32 little-endian bytes, and counts mod the group's order. A coordinate that is not below p, or
 * a point off the curve, makes the call invalid, and the message gives its index. These calls do not check
 * the subgroup, and their time depends on their data. lux/gpu/zk.h has the general forms.
 * @{ */

/** The sum of scalars[i] points[i] in G1: affine in, one Jacobian point out. For Ed25519 the points and the
    result are 32-byte RFC 8032 encodings, and a scalar is used as the integer that it is. */
LUX_API LuxError lux_msm(LuxGPU* gpu, const void* scalars, const void* points, void* result, size_t count,
                         LuxCurve curve);
/** out[i] = a[i] + b[i]: Jacobian points of 144 bytes, or 288 in G2. */
LUX_API LuxError lux_bls12_381_add(LuxGPU* gpu, const void* a, const void* b, void* out, size_t count,
                                   bool is_g2);
/** out[i] = scalars[i] points[i]: Jacobian points of 144 bytes, or 288 in G2. */
LUX_API LuxError lux_bls12_381_mul(LuxGPU* gpu, const void* points, const void* scalars, void* out,
                                   size_t count, bool is_g2);
/** out[i] = a[i] + b[i]: Jacobian points of 96 bytes, or 192 in G2. */
LUX_API LuxError lux_bn254_add(LuxGPU* gpu, const void* a, const void* b, void* out, size_t count,
                               bool is_g2);
/** out[i] = scalars[i] points[i]: Jacobian points of 96 bytes, or 192 in G2. */
LUX_API LuxError lux_bn254_mul(LuxGPU* gpu, const void* points, const void* scalars, void* out, size_t count,
                               bool is_g2);

/** @}
 * @name Pairings, BLS signatures and KZG
 * Points and scalars are those of the section above. lux/gpu/pairing.h and lux/gpu/eth.h have the general
 * forms.
 * @{ */

/** The product of e(g1_points[i], g2_points[i]), as the 576 bytes of a blst_fp12. The points are affine: 104
    bytes in G1 and 200 in G2. One outside its subgroup makes the call invalid. */
LUX_API LuxError lux_bls12_381_pairing(LuxGPU* gpu, const void* g1_points, const void* g2_points, void* out,
                                       size_t count);
/** Verifies a signature under the tag BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_. The key has 48 or 96 bytes
    and the signature 96 or 192, in ZCash's encoding. Both subgroups are checked, and a key at infinity is
    false. The message may be empty. */
LUX_API LuxError lux_bls_verify(LuxGPU* gpu, const uint8_t* sig, size_t sig_len, const uint8_t* msg,
                                size_t msg_len, const uint8_t* pubkey, size_t pubkey_len, bool* result);
/** The same for `count` signatures, each with its own verdict. */
LUX_API LuxError lux_bls_verify_batch(LuxGPU* gpu, const uint8_t* const* sigs, const size_t* sig_lens,
                                      const uint8_t* const* msgs, const size_t* msg_lens,
                                      const uint8_t* const* pubkeys, const size_t* pubkey_lens, int count,
                                      bool* results);
/** The sum of `count` signatures, at least one, which all have the length of the result. A malformed one, or
    one outside the subgroup, is invalid. `*out_len` is the capacity of `out`, and becomes that length. */
LUX_API LuxError lux_bls_aggregate(LuxGPU* gpu, const uint8_t* const* sigs, const size_t* sig_lens, int count,
                                   uint8_t* out, size_t* out_len);
/** The sum of coeffs[i] srs[i], on BLS12-381 or BN254: affine in, Jacobian out. `degree` counts the
    coefficients, whose first is the constant term. */
LUX_API LuxError lux_kzg_commit(LuxGPU* gpu, const void* coeffs, const void* srs, void* commitment,
                                size_t degree, LuxCurve curve);
/** The commitment to (p(X) - p(z)) / (X - z), for the scalar z at `point`. It reads `degree` - 1 points of
    `srs`, and is infinity if `degree` is 0 or 1. */
LUX_API LuxError lux_kzg_open(LuxGPU* gpu, const void* coeffs, const void* srs, const void* point,
                              void* proof, size_t degree, LuxCurve curve);
/** Whether `proof` shows that the committed polynomial has `value` at `point`. It is false if either scalar
   is not below r, or either Jacobian point is not in the subgroup. `srs_g2` is the affine point [tau]G2, and
   is invalid outside the subgroup or at infinity. */
LUX_API LuxError lux_kzg_verify(LuxGPU* gpu, const void* commitment, const void* proof, const void* point,
                                const void* value, const void* srs_g2, bool* result, LuxCurve curve);

/** @}
 * @name Poseidon2
 * H(a, b) is gnark-crypto's default compression over the BN254 scalar field: width 2, 6 full and 50 partial
 * rounds. Inputs count mod r, and outputs are below r.
 * @{ */

/** Hashes `rate` elements of 4 words to one, `num_hashes` times: H(x0, 0) at rate 1, and otherwise
    H(...H(H(x0, x1), x2)..., x_last). Rate 0 is invalid. */
LUX_API LuxError lux_poseidon2_hash(LuxGPU* gpu, const uint64_t* inputs, uint64_t* outputs, size_t rate,
                                    size_t num_hashes);
/** out[i] = H(left[i], right[i]). */
LUX_API LuxError lux_gpu_poseidon2(LuxGPU* gpu, LuxFr256* out, const LuxFr256* left, const LuxFr256* right,
                                   size_t n);
/** The root over `n` leaves, at least one, padded with zeros to a power of two. One leaf is its own root. A
   root binds neither the number of leaves nor the depth. */
LUX_API LuxError lux_gpu_merkle_root(LuxGPU* gpu, LuxFr256* out, const LuxFr256* leaves, size_t n);
/** out[i] = H(H(values[i], blindings[i]), salts[i]). A value that is not below r is invalid, since it would
   open to two amounts. */
LUX_API LuxError lux_gpu_commitment(LuxGPU* gpu, LuxFr256* out, const LuxFr256* values,
                                    const LuxFr256* blindings, const LuxFr256* salts, size_t n);
/** out[i] = H(H(keys[i], commitments[i]), indices[i]). */
LUX_API LuxError lux_gpu_nullifier(LuxGPU* gpu, LuxFr256* out, const LuxFr256* keys,
                                   const LuxFr256* commitments, const LuxFr256* indices, size_t n);

/** @}
 * @name Word-size NTT and TFHE
 * Words are residues mod q, and larger input words are reduced. Except in the NTT, q is any number from 2 up,
 * or 0 for 2^64. Every result is defined by exact integer arithmetic, which docs/tfhe.md spells out with the
 * layouts. No call keeps a key: lux/gpu/fhe.h has the forms with resident keys and batches.
 * @{ */

/** In place and in natural order: X[i] is the sum of x[j] w^(ij), where w = g^((q-1)/n) and g is the smallest
    quadratic non-residue that is at least 3. n is a power of two, and the modulus a prime with n | q - 1. */
LUX_API LuxError lux_ntt_forward(LuxGPU* gpu, uint64_t* data, size_t n, uint64_t modulus);
/** Undoes lux_ntt_forward(), with the factor 1/n. */
LUX_API LuxError lux_ntt_inverse(LuxGPU* gpu, uint64_t* data, size_t n, uint64_t modulus);
/** lux_ntt_forward() on each of `count` arrays. */
LUX_API LuxError lux_ntt_batch(LuxGPU* gpu, uint64_t** polys, size_t count, size_t n, uint64_t modulus);
/** a b mod X^n + 1, for a power of two n. The modulus need not be prime. */
LUX_API LuxError lux_poly_mul(LuxGPU* gpu, const uint64_t* a, const uint64_t* b, uint64_t* result, size_t n,
                              uint64_t modulus);
/** Rotates `test_poly` (N words) by the phase of `lwe_in` (n_lwe + 1 words), and extracts its constant term
    into `lwe_out` (k N + 1 words). `bsk` is [n_lwe][(k + 1) l][k + 1][N]. */
LUX_API LuxError lux_tfhe_bootstrap(LuxGPU* gpu, const uint64_t* lwe_in, uint64_t* lwe_out,
                                    const uint64_t* bsk, const uint64_t* test_poly, uint32_t n_lwe,
                                    uint32_t N, uint32_t k, uint32_t l, uint32_t base_log, uint64_t q);
/** From n_in + 1 words to n_out + 1. `ksk` is [n_in][l][n_out + 1]. */
LUX_API LuxError lux_tfhe_keyswitch(LuxGPU* gpu, const uint64_t* lwe_in, uint64_t* lwe_out,
                                    const uint64_t* ksk, uint32_t n_in, uint32_t n_out, uint32_t l,
                                    uint32_t base_log, uint64_t q);
/** The rotation alone, in place on `acc` ([k + 1][N]), by the n_lwe mask words `lwe_a`. */
LUX_API LuxError lux_blind_rotate(LuxGPU* gpu, uint64_t* acc, const uint64_t* bsk, const uint64_t* lwe_a,
                                  uint32_t n_lwe, uint32_t N, uint32_t k, uint32_t l, uint32_t base_log,
                                  uint64_t q);

/** @}
 * @name TFHE helpers
 * They need no context, and give 0 or false for arguments that are invalid or overflow. B is 2^base_log.
 * @{ */

/** A power of two, at most 2^17. */
LUX_API bool lux_fhe_is_valid_N(uint32_t N);
/** l is at least 1, base_log is 1 to 63, and l base_log is at most 64. */
LUX_API bool lux_fhe_is_valid_gadget(uint32_t l, uint32_t base_log);
/** Both of those hold, every dimension is at least 1, and B^l is at most q. */
LUX_API bool lux_fhe_is_valid_pbs(uint32_t n_lwe, uint32_t N, uint32_t k, uint32_t l, uint32_t base_log,
                                  uint64_t q);
/** The gadget is valid, both dimensions are at least 1, and B^l is at most q. */
LUX_API bool lux_fhe_is_valid_keyswitch(uint32_t n_in, uint32_t n_out, uint32_t l, uint32_t base_log,
                                        uint64_t q);
/** n_lwe (k + 1)^2 l N */
LUX_API size_t lux_fhe_bsk_words(uint32_t n_lwe, uint32_t N, uint32_t k, uint32_t l);
/** n_in l (n_out + 1) */
LUX_API size_t lux_fhe_ksk_words(uint32_t n_in, uint32_t n_out, uint32_t l, uint32_t base_log);
/** k N + 1 */
LUX_API size_t lux_fhe_lwe_out_words(uint32_t N, uint32_t k);
/** (k + 1) N */
LUX_API size_t lux_fhe_acc_words(uint32_t N, uint32_t k);
/** (k + 1) l N */
LUX_API size_t lux_fhe_decomp_words(uint32_t N, uint32_t k, uint32_t l);
/** n_in + 1 */
LUX_API size_t lux_fhe_keyswitch_in_words(uint32_t n_in);
/** n_out + 1 */
LUX_API size_t lux_fhe_keyswitch_out_words(uint32_t n_out);
/** floor(floor(log2 q) / (l + 1)), which balances rounding against small key noise. It is no security advice.
 */
LUX_API uint32_t lux_fhe_suggest_base_log(uint32_t l, uint64_t q);
/** The base_log bits of `value` below bit 64 - level base_log, less B if at least B/2: no rounding, no carry.
 */
LUX_API int64_t lux_fhe_signed_decomp_digit(uint64_t value, uint32_t level, uint32_t base_log);
/** The l digits in [-B/2, B/2) that a bootstrap uses for q = 2^64, the most significant first. */
LUX_API bool lux_fhe_signed_decomp_all(uint64_t value, uint32_t l, uint32_t base_log, int64_t* out);
/** floor((2N a + floor(q/2)) / q) mod 2N */
LUX_API uint32_t lux_fhe_compute_a_tilde(uint64_t a, uint32_t N, uint64_t q);
/** (m mod modulus) floor(q / modulus) */
LUX_API uint64_t lux_fhe_encode_message(uint64_t m, uint64_t modulus, uint64_t q);
/** floor((phase modulus + floor(q/2)) / q) mod modulus */
LUX_API uint64_t lux_fhe_decode_phase(uint64_t phase, uint64_t modulus, uint64_t q);
/** Sets all N words to Delta. */
LUX_API bool lux_fhe_test_poly_plateau(uint32_t N, uint64_t Delta, uint64_t* out);
/** Sets the first N/2 words to Delta, and the rest to 0. */
LUX_API bool lux_fhe_test_poly_half(uint32_t N, uint64_t Delta, uint64_t* out);
/** floor(q / B^(level + 1)) */
LUX_API uint64_t lux_fhe_gadget_value(uint32_t level, uint32_t base_log, uint64_t q);
/** The sum of each digit times its level's gadget value, mod q. */
LUX_API uint64_t lux_fhe_gadget_reconstruct(const int64_t* digits, uint32_t l, uint32_t base_log, uint64_t q);
/** 1 */
LUX_API uint32_t lux_fhe_abi_revision(void);

/** @}
 * @name Signatures
 * Each array has `count` pointers to items of a fixed size. A message is an ordinary one, which the scheme
 * hashes itself. A malformed or NULL item in a verify batch is false. lux/gpu/signature.h has the forms for
 * any message length, context and parameter set.
 * @{ */

/** ML-DSA-65 (FIPS 204), pure and with an empty context. Keys have 1952 bytes, messages 64, signatures 3309.
 */
LUX_API LuxError lux_gpu_mldsa_verify_batch(LuxGPU* gpu, const uint8_t* const* pubkeys,
                                            const uint8_t* const* messages, const uint8_t* const* signatures,
                                            bool* results, size_t count);
/** ML-KEM-768 (FIPS 203). Keys have 2400 bytes, ciphertexts 1088, secrets 32. A wrong ciphertext gives the
   implicit rejection's secret. A key that fails the standard's hash check makes the call invalid, and zeroes
   all secrets. */
LUX_API LuxError lux_gpu_mlkem_decapsulate_batch(LuxGPU* gpu, const uint8_t* const* secret_keys,
                                                 const uint8_t* const* ciphertexts, uint8_t** shared_secrets,
                                                 size_t count);
/** SLH-DSA-SHAKE-128f (FIPS 205), pure and with an empty context. Keys and messages have 32 bytes, signatures
 * 17088. */
LUX_API LuxError lux_gpu_slhdsa_verify_batch(LuxGPU* gpu, const uint8_t* const* pubkeys,
                                             const uint8_t* const* messages, const uint8_t* const* signatures,
                                             bool* results, size_t count);
/** Ed25519 (RFC 8032) with libsodium's verdicts: S is below L, A and R are canonical and not of small order,
   and the equation has no cofactor. Keys have 32 bytes, messages and signatures 64. */
LUX_API LuxError lux_gpu_ed25519_verify_batch(LuxGPU* gpu, const uint8_t* const* pubkeys,
                                              const uint8_t* const* messages,
                                              const uint8_t* const* signatures, bool* results, size_t count);
/** sr25519 with schnorrkel's verdicts, under the context "substrate". Keys have 32 bytes, messages and
 * signatures 64. */
LUX_API LuxError lux_gpu_sr25519_verify_batch(LuxGPU* gpu, const uint8_t* const* pubkeys,
                                              const uint8_t* const* messages,
                                              const uint8_t* const* signatures, bool* results, size_t count);

/** @}
 * @name Threshold signatures
 * The arrays are as above. lux/gpu/threshold.h has the other steps of each protocol.
 * @{ */

/**
 * Checks FROST signature shares on secp256k1: true if z G = D + rho E + (c lambda) Y.
 * @param commitments D, then rho E, with the binding factor applied; 33 bytes each, SEC1 compressed.
 * @param signatures z: 32 bytes, big-endian and below n.
 * @param pubkeys Y, the signer's own key: 33 bytes.
 * @param challenges c lambda, as z.
 */
LUX_API LuxError lux_gpu_frost_partial_verify_batch(LuxGPU* gpu, const uint8_t* const* commitments,
                                                    const uint8_t* const* signatures,
                                                    const uint8_t* const* pubkeys,
                                                    const uint8_t* const* challenges, bool* results,
                                                    size_t count);
/**
 * CGGMP21's shares k m + r chi mod n of one ECDSA signature on secp256k1. All values have 32 bytes,
 * big-endian. The call is invalid if k or r is 0 mod n, or if the items' message hashes differ: one nonce
 * over two messages gives the key away. The library cannot see two more duties of the signer: to compute the
 * hash itself, and to use a presignature once.
 * @param inputs k, chi, the message hash m, and gamma, which is not used.
 * @param r_x r, for all items.
 */
LUX_API LuxError lux_gpu_cggmp21_partial_sign_batch(LuxGPU* gpu, const uint8_t* const* inputs,
                                                    const uint8_t* r_x, uint8_t** partial_sigs, size_t count);
/** Ringtail's second round, on messages of 32 bytes. shares[i] is a ticket from this context's first round,
   bound to its signers and their first messages, and works once. lux/gpu/threshold.h has those calls, and the
   sizes. */
LUX_API LuxError lux_gpu_ringtail_partial_sign_batch(LuxGPU* gpu, const uint8_t* const* shares,
                                                     const uint8_t* const* messages, uint8_t** partial_sigs,
                                                     size_t count);
/** Combines Ringtail's partial signatures: that of signer s for item t is at t `threshold` + s, and those of
   one item must agree on their public values. The signers have applied their coefficients, so
   `lagrange_coeffs` is NULL or `threshold` ones. */
LUX_API LuxError lux_gpu_ringtail_combine_batch(LuxGPU* gpu, const uint8_t* const* partial_sigs,
                                                const int32_t* lagrange_coeffs, uint8_t** combined_sigs,
                                                size_t threshold, size_t count);

/** @}
 * @name Streams and events
 * Each belongs to the device that its context had when it was made. On the CPU, work is done when its call
 * returns, and an event holds the time at which it was recorded.
 * @{ */

/** Creates a stream. NULL on failure. */
LUX_API LuxStream* lux_stream_create(LuxGPU* gpu);
/** Waits for a stream's work and destroys it. NULL does nothing. */
LUX_API void lux_stream_destroy(LuxStream* stream);
/** Waits for the work queued on `stream`. */
LUX_API LuxError lux_stream_sync(LuxStream* stream);
/** Creates an unrecorded event. NULL on failure. */
LUX_API LuxEvent* lux_event_create(LuxGPU* gpu);
/** Destroys an event. NULL does nothing. */
LUX_API void lux_event_destroy(LuxEvent* event);
/** Marks the present end of `stream`, or with NULL of the context's own stream. */
LUX_API LuxError lux_event_record(LuxEvent* event, LuxStream* stream);
/** Makes later work on `stream` wait for `event`; with NULL the calling thread waits. An unrecorded event is
    invalid. */
LUX_API LuxError lux_event_wait(LuxEvent* event, LuxStream* stream);
/** Waits for both events and gives the milliseconds between them; 0 if either is unrecorded or on error. */
LUX_API float lux_event_elapsed(LuxEvent* start, LuxEvent* end);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
