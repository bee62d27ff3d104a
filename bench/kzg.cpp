// blst, doing what lux_kzg_verify() does: it checks all three points, and multiplies in G1 alone.
#include "bench/kzg.hpp"

#include <blst.h>

#include "peer.hpp"

namespace lux::cli {
namespace {

bool holds(const KzgClaim& claim) {
  const auto* commitment = reinterpret_cast<const blst_p1*>(claim.commitment.data());
  const auto* proof = reinterpret_cast<const blst_p1*>(claim.proof.data());
  const auto* tau = reinterpret_cast<const blst_p2_affine*>(claim.srs_g2.data());
  if (!blst_p1_on_curve(commitment) || !blst_p1_in_g1(commitment) || !blst_p1_on_curve(proof) ||
      !blst_p1_in_g1(proof) || !blst_p2_affine_on_curve(tau) || !blst_p2_affine_in_g2(tau))
    return false;

  blst_p1 left[2] = {{}, *proof}, moved;
  blst_p1_mult(&moved, proof, reinterpret_cast<const byte*>(&kKzgPoint), 255);
  blst_p1_add_or_double(&moved, &moved, commitment);
  blst_p1_cneg(&moved, true);
  blst_p1_mult(left, blst_p1_generator(), reinterpret_cast<const byte*>(&claim.value), 255);
  blst_p1_add_or_double(left, left, &moved);
  blst_p1_affine affine[2];
  const blst_p1* const jacobians[] = {left, nullptr};
  blst_p1s_to_affine(affine, jacobians, 2);

  const blst_p1_affine* const ps[] = {&affine[0], &affine[1]};
  const blst_p2_affine* const qs[] = {blst_p2_affine_generator(), tau};
  blst_fp12 product;
  blst_miller_loop_n(&product, qs, ps, 2);
  blst_final_exp(&product, &product);
  return blst_fp12_is_one(&product);
}

const Registered<Peer> registered{[](std::vector<Peer>& peers) {
  peers.push_back({"kzg/verify/bls12_381", 1, "blst " LUX_BLST_VERSION, [] {
                     return verifying([claim = KzgClaim(LUX_CURVE_BLS12_381)] { return holds(claim); });
                   }});
}};

}  // namespace
}  // namespace lux::cli
