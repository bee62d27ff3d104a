#include "samples/slhdsa.hpp"
#include "safety/examples/post_quantum.hpp"

namespace lux::test {
namespace {

const cli::ClaimBatch& claims(LuxSlhdsaSet set) { return signed_claims<samples::SlhdsaSigner>(set, 32); }

LUX_EXAMPLE_LIKE(size_in_set, lux_slhdsa_key_bytes, 0, LUX_SLHDSA_SHA2_128S)
LUX_EXAMPLE_LIKE(size_in_set, lux_slhdsa_signature_bytes, 0, LUX_SLHDSA_SHA2_128S)
LUX_EXAMPLE_LIKE(verify_items, lux_gpu_slhdsa_verify_batch, 24, claims(LUX_SLHDSA_SHAKE_128F))

LUX_EXAMPLE(lux_slhdsa_verify, 24) {
  const LuxSlhdsaSet set =
      c.pick({LUX_SLHDSA_SHA2_128F, LUX_SLHDSA_SHAKE_128F, LUX_SLHDSA_SHA2_128S, LUX_SLHDSA_SHAKE_128S});
  verify_in_set(c, lux_slhdsa_verify, set, claims(set));
}

}  // namespace
}  // namespace lux::test
