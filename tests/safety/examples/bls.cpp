#include "bench/bls.hpp"
#include "safety/examples/points.hpp"

namespace lux::test {
namespace {

constexpr size_t kDistinct = 13, kKey = cli::kBlsKeyBytes, kSignature = cli::kBlsSignatureBytes;
constexpr LuxPointFormat kFormat = LUX_POINTS_ZCASH_COMPRESSED;

const cli::BlsBatch& batch() {
  static const cli::BlsBatch made(cpu_context(), cli::BlsBatch::random_secrets(kDistinct), kDistinct);
  return made;
}

Bytes keys(size_t count) { return Call::tiled(batch().keys.bytes, kKey, count); }
Bytes messages(size_t count) { return Call::tiled(batch().messages, cli::kBlsMessageBytes, count); }
Bytes signatures(size_t count) { return Call::tiled(batch().signatures.bytes, kSignature, count); }

LuxPoints given(Call& c, const Bytes& points) { return points_of(c, c.in(points), kFormat); }
Pointer tag(Call& c) { return c.text(LUX_BLS_TAG_BASIC); }
size_t tag_size(Call& c) { return c.length(LUX_BLS_TAG_SIZE, 1); }

Pointer lengths(Call& c, size_t each) {
  std::vector<size_t> all(c.n, each);
  all[0] = c.among(each, {0, each - 1, SIZE_MAX, SIZE_MAX / 2 + 1});
  return c.layout(all);
}

int item_count(Call& c) {
  return c.among(c.among(static_cast<int>(c.n), {0}), {-1, INT_MIN}, Expect::kRefusal);
}

LuxBlsKeys* new_table(Call& c) {
  LuxBlsKeys* table = nullptr;
  must(lux_bls_keys_create(c.context(), &table));
  must(lux_bls_keys_add(c.context(), table, batch().keys.points(), {}, kDistinct, LUX_BLS_POSSESSION_CHECKED,
                        nullptr, nullptr));
  return table;
}

LuxBlsKeys* table(Call& c) { return c.object(c.own(new_table(c), lux_bls_keys_destroy)); }

LuxBlsSigners signers(Call& c, size_t each) {
  std::vector<uint32_t> indices(c.n * each);
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = i % kDistinct;
  indices[0] = c.number(indices[0]);
  return {table(c), c.in(bytes_in(indices)), c.runs(each, c.n)};
}

LUX_EXAMPLE(lux_bls_verify, 1) {
  const auto size = [&](size_t value) { return c.among(value, {0, value - 1, SIZE_MAX, SIZE_MAX / 2 + 1}); };
  const auto part = [&](const Bytes& bytes) {
    return c.array(Role::kInput, bytes, false, Expect::kAnything);
  };
  c(lux_bls_verify, c.gpu(), part(signatures(1)), size(kSignature), part(messages(1)),
    size(cli::kBlsMessageBytes), part(keys(1)), size(kKey), c.results(1));
}
LUX_EXAMPLE(lux_bls_verify_batch, 40) {
  c(lux_bls_verify_batch, c.gpu(), c.read_items(signatures(c.n)), lengths(c, kSignature),
    c.read_items(messages(c.n)), lengths(c, cli::kBlsMessageBytes), c.read_items(keys(c.n)), lengths(c, kKey),
    item_count(c), c.results(c.n));
}
LUX_EXAMPLE(lux_bls_aggregate, 256) {
  c(lux_bls_aggregate, c.gpu(), c.read_items(signatures(c.n)), lengths(c, kSignature), item_count(c),
    c.write(kSignature), c.pointer_to(c.among(kSignature, {0, kSignature - 1}, Expect::kRefusal)));
}
LUX_EXAMPLE(lux_bls_verify_each, 40) {
  c(lux_bls_verify_each, c.gpu(), tag(c), tag_size(c), given(c, keys(c.n)), c.strings(messages(c.n), c.n),
    given(c, signatures(c.n)), c.count(), c.verdicts(), c.stream());
}
LUX_EXAMPLE(lux_bls_aggregate_verify, 24) {
  Bytes sums(c.n * kSignature), verdicts(c.n);
  must(lux_bls_aggregate_signatures(cpu_context(), {view(signatures(2 * c.n)), kFormat, 0}, {{}, 2}, c.n,
                                    {view(sums), kFormat, 0}, view(verdicts), nullptr));
  c(lux_bls_aggregate_verify, c.gpu(), tag(c), tag_size(c), given(c, keys(2 * c.n)),
    c.strings(messages(2 * c.n), 2 * c.n), c.runs(2, c.n), given(c, sums), c.count(), c.flags(0),
    c.verdicts(), c.stream());
}
LUX_EXAMPLE(lux_bls_aggregate_signatures, 128) {
  c(lux_bls_aggregate_signatures, c.gpu(), given(c, signatures(2 * c.n)), c.runs(2, c.n), c.count(),
    points_out(c, LUX_GROUP_BLS12_381_G2, kFormat, Role::kOutput), c.verdicts(), c.stream());
}
LUX_EXAMPLE(lux_bls_keys_create, 0) { c(lux_bls_keys_create, c.gpu(), c.made(lux_bls_keys_destroy)); }
LUX_EXAMPLE(lux_bls_keys_destroy, 0) { c(lux_bls_keys_destroy, c.given(new_table(c), lux_bls_keys_destroy)); }
LUX_EXAMPLE(lux_bls_keys_count, 0) { c(lux_bls_keys_count, table(c)); }
LUX_EXAMPLE(lux_bls_keys_add, 40) {
  static const cli::BlsBatch proofs(cpu_context(), cli::BlsBatch::random_secrets(kDistinct));
  c(lux_bls_keys_add, c.gpu(), table(c), given(c, keys(c.n)),
    given(c, Call::tiled(proofs.signatures.bytes, kSignature, c.n)), c.count(), c.flags(0),
    c.pointer_to<size_t>(0, Expect::kSame), c.stream());
}
LUX_EXAMPLE(lux_bls_fast_aggregate_verify, 40) {
  c(lux_bls_fast_aggregate_verify, c.gpu(), tag(c), tag_size(c), signers(c, 1), c.strings(messages(c.n), c.n),
    given(c, signatures(c.n)), c.count(), c.verdicts(), c.stream());
}
LUX_EXAMPLE(lux_bls_aggregate_keys, 1024) {
  c(lux_bls_aggregate_keys, c.gpu(), signers(c, 5), c.count(),
    points_out(c, LUX_GROUP_BLS12_381_G1, kFormat, Role::kOutput), c.verdicts(), c.stream());
}

}  // namespace
}  // namespace lux::test
