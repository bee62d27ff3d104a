#include "bench/signature.hpp"
#include "safety/examples/claims.hpp"

namespace lux::test {
namespace {

Bytes signatures(Call& c) {
  static const Bytes distinct = bytes_in(cli::SignatureBatch(kDistinct).inputs);
  Bytes all = Call::tiled(distinct, sizeof(LuxEcrecoverInput), c.n);
  // Any digest and any s make a signature.
  for (size_t at = 0; at < all.size(); at += sizeof(LuxEcrecoverInput)) {
    for (const size_t field : {offsetof(LuxEcrecoverInput, s), offsetof(LuxEcrecoverInput, msg_hash)})
      std::ranges::copy(c.random(32), &all[at + field]);
  }
  return all;
}

LUX_EXAMPLE(lux_gpu_ecrecover_batch, 1024) {
  c(lux_gpu_ecrecover_batch, c.gpu(), c.read(signatures(c)),
    c.write(c.n * sizeof(LuxEcrecoverOutput), Role::kVerdicts), c.length(c.n, sizeof(LuxEcrecoverInput)));
}
LUX_EXAMPLE(lux_ecrecover, 1024) {
  c(lux_ecrecover, c.gpu(), c.in(signatures(c)), c.count(), c.flags(c.pick({0U, LUX_ECRECOVER_LOW_S})),
    c.out(c.n * sizeof(LuxEcrecoverOutput), Role::kVerdicts),
    c.out(c.n * LUX_ECRECOVER_KEY_BYTES, Role::kZeroed), c.stream());
}
LUX_EXAMPLE(lux_ecdsa_verify, 1024) {
  const size_t row = c.pick({0, 2, 1});
  const auto batch = [](size_t i) { return cli::ecdsa_batch(cli::kEcdsaRows[i], kDistinct); };
  static const std::array batches{batch(0), batch(1), batch(2)};
  verify(c, lux_ecdsa_verify, *batches[row], c.choice(cli::kEcdsaRows[row].hash),
         c.fixed(cli::kEcdsaRows[row].key_format), c.flags(c.pick({0U, LUX_ECDSA_ALLOW_HIGH_S})));
}

}  // namespace
}  // namespace lux::test
