// The calls that each backend must support.
#include <map>
#include <set>
#include <sstream>

#include "support/target.hpp"

namespace lux::test {
namespace {

using Names = std::set<std::string>;

const std::map<std::string, const char*> kCallsByFamily{
    {"tensor",
     "lux_tensor_zeros lux_tensor_ones lux_tensor_full lux_tensor_from_data lux_tensor_add lux_tensor_sub "
     "lux_tensor_mul lux_tensor_div lux_tensor_matmul lux_tensor_neg lux_tensor_exp lux_tensor_log "
     "lux_tensor_sqrt lux_tensor_abs lux_tensor_tanh lux_tensor_sigmoid lux_tensor_relu lux_tensor_gelu "
     "lux_tensor_reduce_sum lux_tensor_reduce_max lux_tensor_reduce_min lux_tensor_reduce_mean "
     "lux_tensor_sum "
     "lux_tensor_mean lux_tensor_max lux_tensor_min lux_tensor_softmax lux_tensor_log_softmax "
     "lux_tensor_layer_norm lux_tensor_rms_norm lux_tensor_transpose lux_tensor_copy lux_tensor_cast "
     "lux_tensor_reshape lux_tensor_topk lux_tensor_rope lux_tensor_quantize_int8 lux_tensor_dequantize_int8 "
     "lux_tensor_add_rms_norm lux_tensor_swiglu lux_tensor_bias_gelu lux_tensor_conv2d lux_tensor_attention"},
    {"hash", "lux_gpu_keccak256_batch lux_blake3_hash lux_hash_batch lux_hash_uniform"},
    {"signature", "lux_gpu_ecrecover_batch lux_ecrecover lux_ecdsa_verify"},
    {"threshold",
     "lux_gpu_frost_partial_verify_batch lux_frost_prepare lux_frost_verify_shares lux_frost_aggregate "
     "lux_frost_verify lux_gpu_cggmp21_partial_sign_batch lux_cggmp21_partial_sign"},
    {"lattice",
     "lux_gpu_mldsa_verify_batch lux_mldsa_verify lux_gpu_mlkem_decapsulate_batch lux_mlkem_decapsulate"},
    {"slhdsa", "lux_gpu_slhdsa_verify_batch lux_slhdsa_verify"},
    {"ed25519",
     "lux_gpu_ed25519_verify_batch lux_ed25519_verify lux_gpu_sr25519_verify_batch lux_sr25519_verify"},
    {"curve",
     "lux_bls12_381_add lux_bls12_381_mul lux_bn254_add lux_bn254_mul lux_points_convert lux_points_check "
     "lux_points_add lux_points_mul lux_points_mul_fixed"},
    {"msm", "lux_msm lux_msm_points lux_bases_create lux_msm_bases"},
    {"polynomial",
     "lux_ntt_plan_create lux_ntt lux_field_add lux_field_sub lux_field_mul lux_field_scale lux_field_invert "
     "lux_field_convert lux_polynomial_evaluate lux_polynomial_divide"},
    {"pairing", "lux_bls12_381_pairing lux_pairing lux_pairing_check"},
    {"hash_to_curve", "lux_hash_to_curve lux_encode_to_curve lux_map_to_curve"},
    {"kzg", "lux_kzg_commit lux_kzg_open lux_kzg_verify"},
    {"poseidon",
     "lux_poseidon2_hash lux_gpu_poseidon2 lux_gpu_merkle_root lux_gpu_commitment lux_gpu_nullifier "
     "lux_poseidon2_rows lux_poseidon2_columns lux_merkle_root lux_merkle_build lux_merkle_paths "
     "lux_merkle_verify"},
    {"bls",
     "lux_bls_verify lux_bls_verify_batch lux_bls_aggregate lux_bls_verify_each lux_bls_aggregate_verify "
     "lux_bls_aggregate_signatures lux_bls_keys_add lux_bls_fast_aggregate_verify lux_bls_aggregate_keys"},
    {"blob",
     "lux_eth_setup_create lux_eth_setup_parse lux_eth_setup_load lux_eth_prepare_blobs "
     "lux_eth_blob_to_kzg_commitment lux_eth_compute_kzg_proof lux_eth_compute_blob_kzg_proof "
     "lux_eth_verify_kzg_proof lux_eth_verify_kzg_proof_batch lux_eth_verify_blob_kzg_proof "
     "lux_eth_verify_blob_kzg_proof_batch"},
    {"cell",
     "lux_eth_prepare_cells lux_eth_compute_cells_and_kzg_proofs lux_eth_verify_cell_kzg_proof_batch "
     "lux_eth_recover_cells_and_kzg_proofs"},
    {"ring",
     "lux_ntt_forward lux_ntt_inverse lux_ntt_batch lux_poly_mul lux_ring_create lux_ring_forward "
     "lux_ring_inverse lux_ring_pointwise lux_ring_multiply"},
    {"ringtail",
     "lux_gpu_ringtail_partial_sign_batch lux_gpu_ringtail_combine_batch lux_ringtail_deal "
     "lux_ringtail_round_one lux_ringtail_bind lux_ringtail_verify"},
    {"fhe",
     "lux_tfhe_bootstrap lux_tfhe_keyswitch lux_blind_rotate lux_fhe_linear lux_fhe_combine "
     "lux_fhe_keys_load lux_fhe_apply lux_fhe_keyswitch lux_fhe_bootstrap"},
};

Names words(const char* text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

class Support : public OnTarget {};
LUX_ON_EVERY_TARGET(Support);

// Every backend must support every call of the families that were built.
TEST_P(Support, IsDeclaredForExactlyTheRequiredCalls) {
  Names required, declared;
  for (const std::string& family : words(LUX_BUILT_FAMILIES))
    required.merge(words(kCallsByFamily.at(family)));
  if (backend() != LUX_BACKEND_CPU) required.merge(words("lux_kernel_compile lux_kernel_launch"));
  for (size_t i = 0; lux_call_name(i) != nullptr; ++i) {
    if (lux_backend_supports(backend(), lux_call_name(i))) declared.insert(lux_call_name(i));
  }
  EXPECT_EQ(declared, required);
  EXPECT_FALSE(lux_backend_supports(backend(), "lux_no_such_call"));
  EXPECT_FALSE(lux_backend_supports(backend(), nullptr));
  if (!lux_backend_available(LUX_BACKEND_METAL)) {
    EXPECT_FALSE(lux_backend_supports(LUX_BACKEND_METAL, lux_call_name(0)));
  }
}

}  // namespace
}  // namespace lux::test
