// The compute calls by name, and what each needs from a backend.
#include <lux/gpu/runtime.h>

#include <algorithm>
#include <string_view>

#include "api/runtime/loader.hpp"
#include "core/messages.hpp"

using namespace lux::core;

namespace {

struct Call {
  const char* name;
  unsigned operations;  // bit i stands for LuxOperation i
};

constexpr unsigned kTensor = 1U << LUX_OP_TENSOR, kKeccak = 1U << LUX_OP_KECCAK256,
                   kBlake3 = 1U << LUX_OP_BLAKE3, kHashes = kKeccak | kBlake3 | 1U << LUX_OP_SHA256,
                   kEcrecover = 1U << LUX_OP_ECRECOVER, kCurve = 1U << LUX_OP_CURVE, kMsm = 1U << LUX_OP_MSM,
                   kPolynomial = 1U << LUX_OP_POLYNOMIAL, kPoseidon = 1U << LUX_OP_POSEIDON;

constexpr unsigned kLayers = 1U << LUX_OP_LAYERS | kTensor;
constexpr unsigned kPairing = 1U << LUX_OP_PAIRING | kCurve, kKzg = kPairing | kMsm | kPolynomial;
constexpr unsigned kHashToCurve = 1U << LUX_OP_HASH_TO_CURVE | kCurve;
constexpr unsigned kBls = 1U << LUX_OP_BLS | 1U << LUX_OP_HASH_TO_CURVE | kPairing;
constexpr unsigned kBlob = 1U << LUX_OP_BLOB | 1U << LUX_OP_SHA256 | kKzg;
constexpr unsigned kCell = 1U << LUX_OP_CELL | kBlob;
constexpr unsigned kRing = 1U << LUX_OP_RING, kFhe = 1U << LUX_OP_FHE | kRing;
constexpr unsigned kEcdsaHashes = kKeccak | 1U << LUX_OP_SHA256;
constexpr unsigned kFrost = 1U << LUX_OP_FROST, kCggmp21 = 1U << LUX_OP_CGGMP21;
constexpr unsigned kRingtail = 1U << LUX_OP_RINGTAIL | kRing;
constexpr unsigned kLoader = 0;  // It is part of the runtime.

constexpr Call kCalls[] = {
    {"lux_tensor_zeros", kTensor},
    {"lux_tensor_ones", kTensor},
    {"lux_tensor_full", kTensor},
    {"lux_tensor_from_data", kTensor},
    {"lux_tensor_add", kTensor},
    {"lux_tensor_sub", kTensor},
    {"lux_tensor_mul", kTensor},
    {"lux_tensor_div", kTensor},
    {"lux_tensor_matmul", kTensor},
    {"lux_tensor_neg", kTensor},
    {"lux_tensor_exp", kTensor},
    {"lux_tensor_log", kTensor},
    {"lux_tensor_sqrt", kTensor},
    {"lux_tensor_abs", kTensor},
    {"lux_tensor_tanh", kTensor},
    {"lux_tensor_sigmoid", kTensor},
    {"lux_tensor_relu", kTensor},
    {"lux_tensor_gelu", kTensor},
    {"lux_tensor_reduce_sum", kTensor},
    {"lux_tensor_reduce_max", kTensor},
    {"lux_tensor_reduce_min", kTensor},
    {"lux_tensor_reduce_mean", kTensor},
    {"lux_tensor_sum", kTensor},
    {"lux_tensor_mean", kTensor},
    {"lux_tensor_max", kTensor},
    {"lux_tensor_min", kTensor},
    {"lux_tensor_softmax", kTensor},
    {"lux_tensor_log_softmax", kTensor},
    {"lux_tensor_layer_norm", kTensor},
    {"lux_tensor_rms_norm", kTensor},
    {"lux_tensor_transpose", kTensor},
    {"lux_tensor_copy", kTensor},
    {"lux_tensor_cast", kTensor},
    {"lux_tensor_reshape", kTensor},
    {"lux_tensor_topk", kLayers},
    {"lux_tensor_rope", kLayers},
    {"lux_tensor_quantize_int8", kLayers},
    {"lux_tensor_dequantize_int8", kLayers},
    {"lux_tensor_add_rms_norm", kLayers},
    {"lux_tensor_swiglu", kLayers},
    {"lux_tensor_bias_gelu", kLayers},
    {"lux_tensor_conv2d", 1U << LUX_OP_CONVOLUTION | kTensor},
    {"lux_tensor_attention", 1U << LUX_OP_ATTENTION | kTensor},
    {"lux_gpu_keccak256_batch", kKeccak},
    {"lux_blake3_hash", kBlake3},
    {"lux_hash_batch", kHashes},
    {"lux_hash_uniform", kHashes},
    {"lux_gpu_ecrecover_batch", kEcrecover},
    {"lux_ecrecover", kEcrecover},
    {"lux_ecdsa_verify", 1U << LUX_OP_ECDSA | kEcdsaHashes},
    {"lux_gpu_frost_partial_verify_batch", kFrost},
    {"lux_frost_prepare", kFrost},
    {"lux_frost_verify_shares", kFrost},
    {"lux_frost_aggregate", kFrost},
    {"lux_frost_verify", kFrost},
    {"lux_gpu_cggmp21_partial_sign_batch", kCggmp21},
    {"lux_cggmp21_partial_sign", kCggmp21 | kEcdsaHashes},
    {"lux_gpu_mldsa_verify_batch", 1U << LUX_OP_MLDSA},
    {"lux_mldsa_verify", 1U << LUX_OP_MLDSA},
    {"lux_gpu_mlkem_decapsulate_batch", 1U << LUX_OP_MLKEM},
    {"lux_mlkem_decapsulate", 1U << LUX_OP_MLKEM},
    {"lux_gpu_slhdsa_verify_batch", 1U << LUX_OP_SLHDSA},
    {"lux_slhdsa_verify", 1U << LUX_OP_SLHDSA},
    {"lux_gpu_ed25519_verify_batch", 1U << LUX_OP_ED25519},
    {"lux_ed25519_verify", 1U << LUX_OP_ED25519},
    {"lux_gpu_sr25519_verify_batch", 1U << LUX_OP_SR25519},
    {"lux_sr25519_verify", 1U << LUX_OP_SR25519},
    {"lux_bls12_381_add", kCurve},
    {"lux_bls12_381_mul", kCurve},
    {"lux_bn254_add", kCurve},
    {"lux_bn254_mul", kCurve},
    {"lux_points_convert", kCurve},
    {"lux_points_check", kCurve},
    {"lux_points_add", kCurve},
    {"lux_points_mul", kCurve},
    {"lux_points_mul_fixed", kCurve},
    {"lux_msm", kMsm},
    {"lux_msm_points", kMsm},
    {"lux_bases_create", kMsm | kCurve},
    {"lux_msm_bases", kMsm},
    {"lux_ntt_plan_create", kPolynomial},
    {"lux_ntt", kPolynomial},
    {"lux_field_add", kPolynomial},
    {"lux_field_sub", kPolynomial},
    {"lux_field_mul", kPolynomial},
    {"lux_field_scale", kPolynomial},
    {"lux_field_invert", kPolynomial},
    {"lux_field_convert", kPolynomial},
    {"lux_polynomial_evaluate", kPolynomial},
    {"lux_polynomial_divide", kPolynomial},
    {"lux_bls12_381_pairing", kPairing},
    {"lux_pairing", kPairing},
    {"lux_pairing_check", kPairing},
    {"lux_kzg_commit", kKzg},
    {"lux_kzg_open", kKzg},
    {"lux_kzg_verify", kKzg},
    {"lux_poseidon2_hash", kPoseidon},
    {"lux_gpu_poseidon2", kPoseidon},
    {"lux_gpu_merkle_root", kPoseidon},
    {"lux_gpu_commitment", kPoseidon},
    {"lux_gpu_nullifier", kPoseidon},
    {"lux_poseidon2_rows", kPoseidon},
    {"lux_poseidon2_columns", kPoseidon},
    {"lux_merkle_root", kPoseidon},
    {"lux_merkle_build", kPoseidon},
    {"lux_merkle_paths", kPoseidon},
    {"lux_merkle_verify", kPoseidon},
    {"lux_hash_to_curve", kHashToCurve},
    {"lux_encode_to_curve", kHashToCurve},
    {"lux_map_to_curve", kHashToCurve},
    {"lux_bls_verify", kBls},
    {"lux_bls_verify_batch", kBls},
    {"lux_bls_aggregate", kBls},
    {"lux_bls_verify_each", kBls},
    {"lux_bls_aggregate_verify", kBls},
    {"lux_bls_aggregate_signatures", kBls},
    {"lux_bls_keys_add", kBls},
    {"lux_bls_fast_aggregate_verify", kBls},
    {"lux_bls_aggregate_keys", kBls},
    {"lux_eth_setup_create", kBlob},
    {"lux_eth_setup_parse", kBlob},
    {"lux_eth_setup_load", kBlob},
    {"lux_eth_prepare_blobs", kBlob},
    {"lux_eth_blob_to_kzg_commitment", kBlob},
    {"lux_eth_compute_kzg_proof", kBlob},
    {"lux_eth_compute_blob_kzg_proof", kBlob},
    {"lux_eth_verify_kzg_proof", kBlob},
    {"lux_eth_verify_kzg_proof_batch", kBlob},
    {"lux_eth_verify_blob_kzg_proof", kBlob},
    {"lux_eth_verify_blob_kzg_proof_batch", kBlob},
    {"lux_eth_prepare_cells", kCell},
    {"lux_eth_compute_cells_and_kzg_proofs", kCell},
    {"lux_eth_verify_cell_kzg_proof_batch", kCell},
    {"lux_eth_recover_cells_and_kzg_proofs", kCell},
    {"lux_ntt_forward", kRing},
    {"lux_ntt_inverse", kRing},
    {"lux_ntt_batch", kRing},
    {"lux_poly_mul", kRing},
    {"lux_ring_create", kRing},
    {"lux_ring_forward", kRing},
    {"lux_ring_inverse", kRing},
    {"lux_ring_pointwise", kRing},
    {"lux_ring_multiply", kRing},
    {"lux_tfhe_bootstrap", kFhe},
    {"lux_tfhe_keyswitch", kFhe},
    {"lux_blind_rotate", kFhe},
    {"lux_fhe_linear", kFhe},
    {"lux_fhe_combine", kFhe},
    {"lux_fhe_keys_load", kFhe},
    {"lux_fhe_apply", kFhe},
    {"lux_fhe_keyswitch", kFhe},
    {"lux_fhe_bootstrap", kFhe},
    {"lux_gpu_ringtail_partial_sign_batch", kRingtail},
    {"lux_gpu_ringtail_combine_batch", kRingtail},
    {"lux_ringtail_deal", kRingtail},
    {"lux_ringtail_round_one", kRingtail},
    {"lux_ringtail_bind", kRingtail},
    {"lux_ringtail_verify", kRingtail},
    {"lux_kernel_compile", kLoader},
    {"lux_kernel_launch", kLoader},
};

bool supports_all(const Backend& backend, unsigned operations) {
  if (operations == kLoader) return backend.available() && find_loader(backend) != nullptr;
  for (int operation = 0; operations >> operation != 0; ++operation) {
    if ((operations >> operation & 1) != 0 && !backend.supports(static_cast<LuxOperation>(operation))) {
      return false;
    }
  }
  return true;
}

}  // namespace

const char* lux_call_name(size_t index) { return index < std::size(kCalls) ? kCalls[index].name : nullptr; }

bool lux_backend_supports(LuxBackend backend, const char* call) {
  return guard_value(__func__, false, [&] {
    const auto* match = std::ranges::find(kCalls, std::string_view(&not_null(call, "call")), &Call::name);
    return match != std::end(kCalls) && supports_all(choose_backend(backend).backend, match->operations);
  });
}
