#include <lux/gpu/fhe.h>
#include "safety/example.hpp"

namespace lux::test {
namespace {

// Few steps, so that a bootstrap is quick. The first has the backends' fast kernels.
LuxFheParams some_params(Call& c) {
  constexpr LuxFheNoise kNoise{LUX_FHE_TUNIFORM, 10};
  return c.pick<LuxFheParams>(
      {{3, 1024, 1, 2, 10, 2, 4, 2, kNoise, kNoise}, {5, 16, 2, 3, 7, 3, 5, 2, kNoise, kNoise}});
}

const LuxFheParams* params(Call& c) {
  LuxFheParams all = some_params(c);
  for (uint32_t* field : {&all.n, &all.N, &all.k, &all.levels, &all.base_log, &all.switch_levels,
                          &all.switch_base_log, &all.message_bits})
    *field = c.number(*field);
  for (LuxFheNoise* noise : {&all.lwe_noise, &all.glwe_noise})
    *noise = {c.choice(noise->distribution), c.real(static_cast<float>(noise->bits))};
  return c.pointer_to(all);
}

LuxFheSizes sizes(Call& c) {
  const LuxFheParams all = some_params(c);
  LuxFheSizes made{};
  must(lux_fhe_sizes(&all, &made));
  return made;
}

LuxFheSecret* new_secret(Call& c) {
  const LuxFheParams all = some_params(c);
  LuxFheSecret* secret = nullptr;
  must(lux_fhe_secret_import(&all, view(std::vector<uint64_t>(all.n, 1)),
                             view(std::vector<uint64_t>(all.k * all.N, 1)), &secret));
  return secret;
}

// Any words are keys.
LuxFheKeys* new_keys(Call& c) {
  const LuxFheParams all = some_params(c);
  const Bytes bootstrap_key = c.random(sizes(c).bootstrap_key), switch_key = c.random(sizes(c).switch_key);
  LuxFheKeys* keys = nullptr;
  must(lux_fhe_keys_load(c.context(), &all, LUX_FHE_EXACT, view(bootstrap_key), view(switch_key), &keys));
  return keys;
}

LuxFheSecret* secret(Call& c) { return c.object(c.own(new_secret(c), lux_fhe_secret_destroy)); }
LuxFheKeys* keys(Call& c) { return c.object(c.own(new_keys(c), lux_fhe_keys_destroy)); }
LuxFheForm large(Call& c) { return c.choice(LUX_FHE_LARGE); }
size_t large_bytes(Call& c) { return c.n * sizes(c).large_ciphertext; }
size_t small_bytes(Call& c) { return c.n * sizes(c).small_ciphertext; }
Bytes key_bits(size_t ciphertext_bytes) {
  return bytes_in(std::vector<uint64_t>(ciphertext_bytes / 8 - 1, 1));
}

void bootstraps(Call& c, decltype(&lux_fhe_apply) function, size_t input_bytes) {
  std::vector<uint32_t> indices(c.n, 1);
  indices[0] = c.number(0U);
  const LuxFheTables tables{c.in(c.random(2 * sizes(c).table)), c.number<size_t>(2),
                            c.buffer(Role::kLayout, bytes_in(indices))};
  c(function, c.gpu(), keys(c), c.in(c.random(input_bytes)), c.count(), tables, c.out(large_bytes(c)),
    c.stream());
}

void opened(Call& c, decltype(&lux_fhe_decrypt) function) {
  c(function, secret(c), large(c), c.host_in(c.random(large_bytes(c))), c.count(), c.host_out(8 * c.n));
}

LUX_EXAMPLE_LIKE(bootstraps, lux_fhe_apply, 64, large_bytes(c))
LUX_EXAMPLE_LIKE(bootstraps, lux_fhe_bootstrap, 64, small_bytes(c))
LUX_EXAMPLE_LIKE(opened, lux_fhe_decrypt, 256)
LUX_EXAMPLE_LIKE(opened, lux_fhe_phases, 256)

LUX_EXAMPLE(lux_fhe_set, 0) { c(lux_fhe_set, c.choice(LUX_FHE_DEFAULT)); }
LUX_EXAMPLE(lux_fhe_sizes, 0) { c(lux_fhe_sizes, params(c), c.write_words(sizeof(LuxFheSizes))); }
LUX_EXAMPLE(lux_fhe_table, 0) {
  uint64_t (*const square)(uint64_t, void*) = [](uint64_t m, void*) { return m * m; };
  c(lux_fhe_table, params(c), c.object(square), nullptr, c.host_out(sizes(c).table));
}
LUX_EXAMPLE(lux_fhe_secret_create, 0) { c(lux_fhe_secret_create, params(c), c.made(lux_fhe_secret_destroy)); }
LUX_EXAMPLE(lux_fhe_secret_import, 0) {
  c(lux_fhe_secret_import, params(c), c.host_in(key_bits(sizes(c).small_ciphertext)),
    c.host_in(key_bits(sizes(c).large_ciphertext)), c.made(lux_fhe_secret_destroy));
}
LUX_EXAMPLE(lux_fhe_secret_export, 0) {
  c(lux_fhe_secret_export, secret(c), c.host_out(sizes(c).small_ciphertext - 8),
    c.host_out(sizes(c).large_ciphertext - 8));
}
LUX_EXAMPLE(lux_fhe_secret_destroy, 0) {
  c(lux_fhe_secret_destroy, c.given(new_secret(c), lux_fhe_secret_destroy));
}
LUX_EXAMPLE(lux_fhe_keys_generate, 0) {
  c(lux_fhe_keys_generate, secret(c), c.host_out(sizes(c).bootstrap_key, Role::kFresh),
    c.host_out(sizes(c).switch_key, Role::kFresh));
}
LUX_EXAMPLE(lux_fhe_encrypt, 256) {
  std::vector<uint64_t> messages(c.n, 2);
  messages[0] = c.number(messages[0]);
  c(lux_fhe_encrypt, secret(c), large(c), c.host_in(bytes_in(messages)), c.count(),
    c.host_out(large_bytes(c), Role::kFresh));
}
LUX_EXAMPLE(lux_fhe_linear, 256) {
  const auto operand = [&] { return c.in(c.random(large_bytes(c))); };
  const auto weight = [&] { return c.number<int64_t>(-3); };
  c(lux_fhe_linear, c.gpu(), params(c), large(c), operand(), weight(), operand(), weight(), weight(),
    c.count(), c.out(large_bytes(c)), c.stream());
}
LUX_EXAMPLE(lux_fhe_combine, 256) {
  std::vector<LuxFheTerm> terms(2 * c.n, {LUX_FHE_ONE, 2});
  for (uint32_t i = 0; i < c.n; ++i) terms[2 * i] = {i, -1};
  terms[0] = {c.number(0U), c.number(5)};
  c(lux_fhe_combine, c.gpu(), params(c), large(c), c.in(c.random(large_bytes(c))), c.count(),
    c.buffer(Role::kLayout, bytes_in(terms)), c.number<size_t>(2), c.count(), c.out(large_bytes(c)),
    c.stream());
}
LUX_EXAMPLE(lux_fhe_keys_load, 0) {
  c(lux_fhe_keys_load, c.gpu(), params(c), c.choice(LUX_FHE_EXACT), c.in(c.random(sizes(c).bootstrap_key)),
    c.in(c.random(sizes(c).switch_key)), c.made(lux_fhe_keys_destroy));
}
LUX_EXAMPLE(lux_fhe_keys_destroy, 0) { c(lux_fhe_keys_destroy, c.given(new_keys(c), lux_fhe_keys_destroy)); }
LUX_EXAMPLE(lux_fhe_keys_memory, 0) { c(lux_fhe_keys_memory, keys(c)); }
LUX_EXAMPLE(lux_fhe_keyswitch, 256) {
  c(lux_fhe_keyswitch, c.gpu(), keys(c), c.in(c.random(large_bytes(c))), c.count(), c.out(small_bytes(c)),
    c.stream());
}

}  // namespace
}  // namespace lux::test
