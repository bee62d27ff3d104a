#include "bench/blob.hpp"

#include "selftest/check.hpp"

namespace lux::cli::eth {
namespace {

bool proves_and_verifies(LuxGPU* gpu) {
  const LuxEthSetup* setup = setup_on(gpu);
  const Blobs blob(1);
  const LuxBuffer bytes = view(blob.bytes);
  Bytes commitment(LUX_ETH_G1_BYTES), proof(LUX_ETH_G1_BYTES), verdict(1), verdicts(3);
  check(gpu, lux_eth_blob_to_kzg_commitment(gpu, setup, bytes, 1, view(commitment), nullptr));
  check(gpu, lux_eth_compute_blob_kzg_proof(gpu, setup, bytes, view(commitment), 1, view(proof), nullptr));
  check(gpu, lux_eth_verify_blob_kzg_proof(gpu, setup, bytes, view(commitment), view(proof), 1, view(verdict),
                                           nullptr));
  Openings claims(verdicts.size());
  claims.ys.back() ^= 1;
  check(gpu, lux_eth_verify_kzg_proof(gpu, setup, view(claims.commitments), view(claims.zs), view(claims.ys),
                                      view(claims.proofs), verdicts.size(), view(verdicts), nullptr));
  return commitment == blob.openings.commitments && verdict == Bytes{1} && verdicts == Bytes{1, 1, 0};
}

const Registered<Check> registered{
    [](std::vector<Check>& checks) { checks.push_back({"blobs", proves_and_verifies}); }};

}  // namespace
}  // namespace lux::cli::eth
