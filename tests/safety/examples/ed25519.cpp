#include "bench/ed25519.hpp"
#include <lux/gpu/signature.h>
#include "safety/examples/claims.hpp"

namespace lux::test {
namespace {

template <auto Make>
const cli::ClaimBatch& claims() {
  static const auto batch = Make({64, kDistinct});
  return *batch;
}

LUX_EXAMPLE_LIKE(verify_items, lux_gpu_ed25519_verify_batch, 1024, claims<cli::ed25519_batch>())
LUX_EXAMPLE_LIKE(verify_items, lux_gpu_sr25519_verify_batch, 1024, claims<cli::sr25519_batch>())
LUX_EXAMPLE_LIKE(verify, lux_ed25519_verify, 1024, claims<cli::ed25519_batch>(),
                 c.choice(c.pick({LUX_ED25519_STRICT, LUX_ED25519_ZIP215})))
LUX_EXAMPLE_LIKE(verify, lux_sr25519_verify, 1024, claims<cli::sr25519_batch>(), c.text("substrate"),
                 c.length(9, 1))

}  // namespace
}  // namespace lux::test
