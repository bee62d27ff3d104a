#include "bench/lattice.hpp"
#include "safety/examples/post_quantum.hpp"

namespace lux::test {
namespace {

const cli::ClaimBatch& claims(LuxMldsaSet set) { return signed_claims<samples::MldsaSigner>(set, 64); }

// The messages are the ciphertexts.
std::shared_ptr<cli::ClaimBatch> capsules(Call& c, LuxMlkemSet set) {
  return sampled(set, [&] { return cli::mlkem_op(set, false).make(5); }).tiled(c.n);
}

LUX_EXAMPLE_LIKE(size_in_set, lux_mldsa_key_bytes, 0, LUX_MLDSA_44)
LUX_EXAMPLE_LIKE(size_in_set, lux_mldsa_signature_bytes, 0, LUX_MLDSA_44)
LUX_EXAMPLE_LIKE(size_in_set, lux_mlkem_key_bytes, 0, LUX_MLKEM_512)
LUX_EXAMPLE_LIKE(size_in_set, lux_mlkem_ciphertext_bytes, 0, LUX_MLKEM_512)
LUX_EXAMPLE_LIKE(verify_items, lux_gpu_mldsa_verify_batch, 512, claims(LUX_MLDSA_65))

LUX_EXAMPLE(lux_mldsa_verify, 512) {
  const LuxMldsaSet set = c.pick({LUX_MLDSA_44, LUX_MLDSA_87, LUX_MLDSA_65});
  verify_in_set(c, lux_mldsa_verify, set, claims(set));
}
LUX_EXAMPLE(lux_gpu_mlkem_decapsulate_batch, 512) {
  const auto all = capsules(c, LUX_MLKEM_768);
  c(lux_gpu_mlkem_decapsulate_batch, c.gpu(), c.read_items(all->keys), c.read_items(all->messages),
    c.write_items(LUX_MLKEM_SECRET_BYTES, Role::kZeroed), c.length(c.n, sizeof(void*)));
}
LUX_EXAMPLE(lux_mlkem_decapsulate, 512) {
  const LuxMlkemSet set = c.pick({LUX_MLKEM_512, LUX_MLKEM_1024, LUX_MLKEM_768});
  const auto all = capsules(c, set);
  c(lux_mlkem_decapsulate, c.gpu(), c.fixed(set), c.in(all->keys), c.count(), c.in(all->messages), c.count(),
    c.out(c.n * LUX_MLKEM_SECRET_BYTES, Role::kZeroed), c.stream());
}

}  // namespace
}  // namespace lux::test
