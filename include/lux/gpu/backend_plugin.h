/**
 * @file
 * The ABI between the core and a backend. Applications do not need it.
 *
 * A plugin exports lux_gpu_backend_init() and nothing else. Every table starts with its own size and only
 * ever grows at its end; any other change raises LUX_BACKEND_ABI. An entry that fails passes its reason to
 * LuxHostServices::set_error, on the calling thread, and returns the code. No exception crosses the ABI.
 * The core has checked every argument that it can see, and passes no empty batch. Entries are called from
 * many threads at once, also with one queue.
 */
#ifndef LUX_GPU_BACKEND_PLUGIN_H
#define LUX_GPU_BACKEND_PLUGIN_H

#include <lux/gpu/plugin/curve.h>
#include <lux/gpu/plugin/hash.h>
#include <lux/gpu/plugin/msm.h>
#include <lux/gpu/plugin/polynomial.h>
#include <lux/gpu/plugin/poseidon.h>
#include <lux/gpu/plugin/runtime.h>
#include <lux/gpu/plugin/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LUX_BACKEND_ABI 1u

/** What the core lends to a backend. */
typedef struct LuxHostServices {
  size_t size;
  uint32_t abi;
  /** Copies the reason for the calling thread's failure. */
  void (*set_error)(const char* message);
  /** The caller's cap on host threads. */
  size_t (*thread_count)(void);
  /** Runs task(state, i) for each i below `count` on the core's threads and the caller's, and waits. */
  void (*parallel_for)(size_t count, void (*task)(void* state, size_t index), void* state);
} LuxHostServices;

/** The units in which a backend declares support. */
typedef enum LuxOperation LUX_ENUM_BASE {
  LUX_OP_TENSOR = 0,
  LUX_OP_KECCAK256 = 1,
  LUX_OP_BLAKE3 = 2,
  LUX_OP_SHA256 = 3,
  LUX_OP_ECRECOVER = 4,
  LUX_OP_CURVE = 5,
  LUX_OP_MSM = 6,
  LUX_OP_POLYNOMIAL = 7,
  LUX_OP_POSEIDON = 8,
  LUX_OP_PAIRING = 9,
  LUX_OP_HASH_TO_CURVE = 10,
  LUX_OP_BLS = 11,
  LUX_OP_BLOB = 12,
  LUX_OP_CELL = 13,
  LUX_OP_LAYERS = 14,
  LUX_OP_ATTENTION = 15,
  LUX_OP_CONVOLUTION = 16,
  LUX_OP_RING = 17,
  LUX_OP_FHE = 18,
  LUX_OP_ECDSA = 19,
  LUX_OP_ED25519 = 20,
  LUX_OP_SR25519 = 21,
  LUX_OP_MLDSA = 22,
  LUX_OP_MLKEM = 23,
  LUX_OP_SLHDSA = 24,
  LUX_OP_FROST = 25,
  LUX_OP_CGGMP21 = 26,
  LUX_OP_RINGTAIL = 27,
} LuxOperation;

/** A backend. The table of a family that it lacks is NULL. lux/gpu/plugin/<family>.h defines each. */
typedef struct LuxBackendPlugin {
  size_t size;
  uint32_t abi; /**< LUX_BACKEND_ABI. This field and `size` keep their places in every ABI. */
  LuxBackend backend;
  /** True only if the family's table is there and has the operation's entries, and the same holds for the
   * families that its calls are composed of. */
  bool (*supports)(LuxOperation operation);
  const LuxRuntimeOps* runtime;
  const LuxTensorOps* tensor;
  const LuxHashOps* hash;
  const struct LuxSignatureOps* signature;
  const LuxCurveOps* curve;
  const LuxMsmOps* msm;
  const LuxPolynomialOps* polynomial;
  const LuxPoseidonOps* poseidon;
  const struct LuxPairingOps* pairing;
  const struct LuxHashToCurveOps* hash_to_curve;
  const struct LuxBlsOps* bls;
  const struct LuxBlobOps* blob;
  const struct LuxCellOps* cell;
  const struct LuxRingOps* ring;
  const struct LuxFheOps* fhe;
  const struct LuxEd25519Ops* ed25519;
  const struct LuxLatticeOps* lattice;
  const struct LuxSlhdsaOps* slhdsa;
  const struct LuxThresholdOps* threshold;
  const struct LuxRingtailOps* ringtail;
} LuxBackendPlugin;

#ifdef _WIN32
#define LUX_PLUGIN_API __declspec(dllexport)
#else
#define LUX_PLUGIN_API LUX_API
#endif

/** Gives the backend's table, and touches no device. `host` lives as long as the process. */
LUX_PLUGIN_API const LuxBackendPlugin* lux_gpu_backend_init(const LuxHostServices* host);

#ifdef __cplusplus
}
#endif

#endif
