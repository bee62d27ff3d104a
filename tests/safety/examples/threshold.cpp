#include "bench/threshold.hpp"
#include "safety/examples/claims.hpp"

namespace lux::test {
namespace {

constexpr size_t kSigners = 2, kScalar = LUX_FROST_SCALAR_BYTES, kPoint = LUX_FROST_POINT_BYTES;

struct Frost : cli::FrostBatch {
  Frost() : FrostBatch(kDistinct, kSigners) {}
  cli::ClaimBatch signature_shares = share_claims(), signatures = signature_claims();
};

const Frost& frost() {
  static const Frost& batch = *new Frost;
  return batch;
}

// For each of the call's items, or for each signer of each.
Bytes each_signing(Call& c, const Bytes& distinct) { return cli::repeated(distinct, kDistinct, c.n); }
Bytes each_share(Call& c, const Bytes& distinct) {
  return cli::repeated(distinct, kDistinct * kSigners, c.n);
}

const LuxFrostSignings* signings(Call& c) {
  const Bytes keys = each_signing(c, frost().signatures.keys);
  return c.pointer_to(LuxFrostSignings{c.count(), c.in(keys), c.count(),
                                       c.strings(each_signing(c, frost().messages), c.n),
                                       c.in(each_signing(c, frost().commitments)), c.runs(kSigners, c.n)});
}

LUX_EXAMPLE(lux_frost_prepare, 256) {
  const size_t all = c.n * kSigners;
  const LuxFrostValues values{c.out(c.n * kPoint),  c.out(c.n * kScalar),    c.out(all * kScalar),
                              c.out(all * kScalar), c.out(all * 2 * kPoint), c.out(all * kScalar)};
  c(lux_frost_prepare, c.gpu(), signings(c), c.pointer_to(values), c.verdicts(), c.stream());
}
LUX_EXAMPLE(lux_frost_verify_shares, 1024) {
  const auto all = frost().signature_shares.tiled(c.n);
  c(lux_frost_verify_shares, c.gpu(), c.in(all->keys), c.count(),
    c.in(each_share(c, frost().bound_commitments)), c.in(all->messages), c.in(all->signatures), c.count(),
    c.verdicts(), c.stream());
}
LUX_EXAMPLE(lux_gpu_frost_partial_verify_batch, 1024) {
  const auto all = frost().signature_shares.tiled(c.n);
  c(lux_gpu_frost_partial_verify_batch, c.gpu(), c.read_items(each_share(c, frost().bound_commitments)),
    c.read_items(all->signatures), c.read_items(all->keys), c.read_items(all->messages), c.results(c.n),
    c.length(c.n, sizeof(void*)));
}
LUX_EXAMPLE(lux_frost_aggregate, 16384) {
  c(lux_frost_aggregate, c.gpu(), c.in(each_signing(c, frost().group_commitments)),
    c.in(each_signing(c, frost().signature_shares.signatures)), c.runs(kSigners, c.n), c.count(),
    c.out(c.n * LUX_FROST_SIGNATURE_BYTES), c.stream());
}
LUX_EXAMPLE_LIKE(verify, lux_frost_verify, 1024, frost().signatures)

LUX_EXAMPLE(lux_frost_deal, 0) {
  c(lux_frost_deal, c.host_in(c.random(kScalar)), c.number<size_t>(2), c.number<size_t>(3),
    c.host_out(3 * LUX_FROST_KEY_SHARE_BYTES, Role::kFresh), c.host_out(3 * kPoint, Role::kFresh),
    c.host_out(2 * kPoint, Role::kFresh));
}
LUX_EXAMPLE(lux_frost_verify_key_share, 0) {
  Bytes share(LUX_FROST_KEY_SHARE_BYTES), key(kPoint), polynomial(kPoint);
  must(lux_frost_deal(view(c.random(kScalar)), 1, 1, view(share), view(key), view(polynomial)));
  c(lux_frost_verify_key_share, c.host_in(share), c.host_in(polynomial), c.number<size_t>(1), c.results(1));
}
LUX_EXAMPLE(lux_frost_commit, 64) {
  c(lux_frost_commit, c.host_in(bytes_in(frost().key_share(0))), c.number<size_t>(1), c.count(),
    c.host_out(c.n * LUX_FROST_NONCE_BYTES, Role::kFresh),
    c.host_out(c.n * LUX_FROST_COMMITMENT_BYTES, Role::kFresh));
}
LUX_EXAMPLE(lux_frost_sign, kDistinct) {
  c.keep_on_host();
  c(lux_frost_sign, c.in(bytes_in(frost().key_share(0))), c.number<size_t>(1),
    c.buffer(Role::kInPlace, each_signing(c, frost().nonces_of(0))), signings(c),
    c.out(c.n * kScalar, Role::kZeroed));
}

LUX_EXAMPLE(lux_cggmp21_partial_sign, 16384) {
  c(lux_cggmp21_partial_sign, c.gpu(), c.choice(c.pick({LUX_ECDSA_SHA256, LUX_ECDSA_KECCAK256})),
    c.in(c.random(c.n * LUX_CGGMP21_SECRET_BYTES)), c.in(c.random(c.n * kScalar)),
    c.strings(c.random(c.n * 50), c.n), c.count(), c.out(c.n * kScalar, Role::kZeroed), c.stream());
}
LUX_EXAMPLE(lux_gpu_cggmp21_partial_sign_batch, 16384) {
  const cli::PresignatureBatch batch(c.n);
  c(lux_gpu_cggmp21_partial_sign_batch, c.gpu(), c.read_items(batch.inputs), c.read(batch.r),
    c.write_items(kScalar, Role::kZeroed), c.length(c.n, sizeof(void*)));
}

}  // namespace
}  // namespace lux::test
