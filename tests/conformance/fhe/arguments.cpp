// Bad arguments are refused by name, and leave the outputs as they were.
#include <cmath>

#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

constexpr Shape kShape{3, 8, 1, 2, 8, 0};
constexpr size_t kLarge = 9, kSmall = 4;
const auto kBadForm = static_cast<LuxFheForm>(2);

class TfheArguments : public Tfhe {
 protected:
  void TearDown() override {
    EXPECT_TRUE(same(words, Words(words.size(), 1)));
    Tfhe::TearDown();
  }

  // `count` words of one quarter of `words`.
  LuxBuffer part(size_t index, size_t count) const { return lux_host_buffer(&words[256 * index], 8 * count); }

  // That the call of `function` which just gave `status` was refused for `argument`.
  void expect_refused(const char* argument, LuxError status) const {
    EXPECT_TRUE(refused(status, function, argument));
  }

  const char* function = "";
  const LuxFheParams params = params_of(kShape);
  Words words = Words(1024, 1);
};
LUX_ON_EVERY_TARGET(TfheArguments);

TEST_P(TfheArguments, SingleCalls) {
  const uint64_t* in = &words[256];
  uint64_t* out = words.data();
  const auto bootstrap = [&](const Shape& s) {
    return lux_tfhe_bootstrap(gpu, in, out, in, in, s.n, s.N, s.k, s.l, s.base_log, s.q);
  };
  const auto rotate = [&](const Shape& s) {
    return lux_blind_rotate(gpu, out, in, in, s.n, s.N, s.k, s.l, s.base_log, s.q);
  };
  const std::pair<const char*, Shape> shapes[] = {
      {"n_lwe is 0", {0, 8, 1, 2, 8, 0}}, {"N 0", {3, 0, 1, 2, 8, 0}},
      {"N 6", {3, 6, 1, 2, 8, 0}},        {"N 262144", {3, 1 << 18, 1, 2, 8, 0}},
      {"k is 0", {3, 8, 0, 2, 8, 0}},     {"l 0", {3, 8, 1, 0, 8, 0}},
      {"base_log 0", {3, 8, 1, 2, 0, 0}}, {"base_log 64", {3, 8, 1, 1, 64, 0}},
      {"l 9", {3, 8, 1, 9, 8, 0}},        {"modulus", {3, 8, 1, 2, 8, 65535}},
      {"q is 1", {3, 8, 1, 2, 8, 1}},     {"bsk is too large", {3, 8, UINT32_MAX, 2, 8, 0}}};
  for (const auto& [argument, shape] : shapes) {
    EXPECT_TRUE(refused(bootstrap(shape), "lux_tfhe_bootstrap", argument));
    EXPECT_TRUE(refused(rotate(shape), "lux_blind_rotate", argument));
  }
  function = "lux_tfhe_bootstrap";
  expect_refused("lwe_in", lux_tfhe_bootstrap(gpu, nullptr, out, in, in, 3, 8, 1, 2, 8, 0));
  expect_refused("lwe_out", lux_tfhe_bootstrap(gpu, in, nullptr, in, in, 3, 8, 1, 2, 8, 0));
  expect_refused("bsk", lux_tfhe_bootstrap(gpu, in, out, nullptr, in, 3, 8, 1, 2, 8, 0));
  expect_refused("test_poly", lux_tfhe_bootstrap(gpu, in, out, in, nullptr, 3, 8, 1, 2, 8, 0));
  expect_refused("gpu", lux_tfhe_bootstrap(nullptr, in, out, in, in, 3, 8, 1, 2, 8, 0));
  function = "lux_blind_rotate";
  expect_refused("acc", lux_blind_rotate(gpu, nullptr, in, in, 3, 8, 1, 2, 8, 0));
  expect_refused("bsk", lux_blind_rotate(gpu, out, nullptr, in, 3, 8, 1, 2, 8, 0));
  expect_refused("lwe_a", lux_blind_rotate(gpu, out, in, nullptr, 3, 8, 1, 2, 8, 0));
  function = "lux_tfhe_keyswitch";
  expect_refused("lwe_in", lux_tfhe_keyswitch(gpu, nullptr, out, in, 8, 3, 2, 8, 0));
  expect_refused("lwe_out", lux_tfhe_keyswitch(gpu, in, nullptr, in, 8, 3, 2, 8, 0));
  expect_refused("ksk", lux_tfhe_keyswitch(gpu, in, out, nullptr, 8, 3, 2, 8, 0));
  expect_refused("n_in", lux_tfhe_keyswitch(gpu, in, out, in, 0, 3, 2, 8, 0));
  expect_refused("n_out", lux_tfhe_keyswitch(gpu, in, out, in, 8, 0, 2, 8, 0));
  expect_refused("base_log", lux_tfhe_keyswitch(gpu, in, out, in, 8, 3, 2, 8, 100));
  expect_refused("ksk is too large", lux_tfhe_keyswitch(gpu, in, out, in, UINT32_MAX, UINT32_MAX, 1, 8, 0));
}

TEST_P(TfheArguments, Parameters) {
  function = "lux_fhe_sizes";
  LuxFheSizes sizes{};
  const auto spoiled = [&](const char* argument, void (*spoil)(LuxFheParams&)) {
    LuxFheParams bad = params;
    spoil(bad);
    expect_refused(argument, lux_fhe_sizes(&bad, &sizes));
    EXPECT_EQ(lux_gpu_error(nullptr), message());
  };
  spoiled("->n", [](auto& p) { p.n = 0; });
  spoiled("->N", [](auto& p) { p.N = 12; });
  spoiled("->k", [](auto& p) { p.k = 0; });
  spoiled("->k", [](auto& p) { p.k = 1U << 29; });
  spoiled("params->n", [](auto& p) { p.n = (1U << 24) + 1; });
  spoiled("params->k", [](auto& p) { p.k = (1U << 24) / p.N + 1; });
  spoiled("overflows", [](auto& p) { p.n = 1U << 24, p.k = (1U << 24) / p.N; });
  spoiled("->levels", [](auto& p) { p.levels = 9; });
  spoiled("->switch_base_log", [](auto& p) { p.switch_base_log = 0; });
  spoiled("message_bits", [](auto& p) { p.message_bits = 0; });
  spoiled("message_bits", [](auto& p) { p.message_bits = 3; });
  spoiled("message_bits", [](auto& p) { p.message_bits = 65; });
  spoiled("->lwe_noise.distribution", [](auto& p) { p.lwe_noise = {}; });
  spoiled("->lwe_noise.bits", [](auto& p) { p.lwe_noise.bits = 4.5; });
  spoiled("glwe_noise.bits", [](auto& p) { p.glwe_noise.bits = 0; });
  spoiled("glwe_noise.bits", [](auto& p) { p.glwe_noise = {LUX_FHE_GAUSSIAN, NAN}; });
  expect_refused("params", lux_fhe_sizes(nullptr, &sizes));
  expect_refused("sizes", lux_fhe_sizes(&params, nullptr));
  EXPECT_EQ(sizes.table, 0U);
  function = "lux_fhe_table";
  expect_refused("function", lux_fhe_table(&params, nullptr, nullptr, part(0, 8)));
  expect_refused("table has",
                 lux_fhe_table(&params, [](uint64_t m, void*) { return m; }, nullptr, part(0, 7)));
}

TEST_P(TfheArguments, Secrets) {
  const Client client(params);
  const LuxFheSecret* secret = client.secret.get();
  const LuxBuffer device = allocate(LUX_MEMORY_DEVICE, 4096);
  LuxFheSecret* made = nullptr;
  function = "lux_fhe_secret_create";
  expect_refused("params", lux_fhe_secret_create(nullptr, &made));
  expect_refused("secret", lux_fhe_secret_create(&params, nullptr));
  function = "lux_fhe_secret_import";
  expect_refused("small_key has a word",
                 lux_fhe_secret_import(&params, host(Words{0, 1, 2}), part(0, 8), &made));
  expect_refused("large_key has 56", lux_fhe_secret_import(&params, part(0, 3), part(1, 7), &made));
  EXPECT_EQ(made, nullptr);
  function = "lux_fhe_secret_export";
  expect_refused("secret", lux_fhe_secret_export(nullptr, part(0, 3), part(1, 8)));
  expect_refused("large_key is device memory", lux_fhe_secret_export(secret, part(0, 3), device));
  expect_refused("overlaps", lux_fhe_secret_export(secret, part(0, 3), part(0, 8)));
  function = "lux_fhe_keys_generate";
  expect_refused("bootstrap_key has", lux_fhe_keys_generate(secret, part(0, 191), {}));
  expect_refused("switch_key has", lux_fhe_keys_generate(secret, part(0, 192), part(1, 63)));
  expect_refused("overlaps", lux_fhe_keys_generate(secret, part(0, 192), part(0, 64)));
  function = "lux_fhe_encrypt";
  expect_refused("form", lux_fhe_encrypt(secret, kBadForm, part(0, 1), 1, part(1, kLarge)));
  expect_refused("not below 2", lux_fhe_encrypt(secret, LUX_FHE_SMALL, host(Words{1, 2}), 2, part(1, 8)));
  expect_refused("ciphertexts has", lux_fhe_encrypt(secret, LUX_FHE_LARGE, part(0, 1), 1, part(1, kSmall)));
  expect_refused("overlaps", lux_fhe_encrypt(secret, LUX_FHE_LARGE, part(0, 1), 1, part(0, kLarge)));
  expect_refused("count", lux_fhe_encrypt(secret, LUX_FHE_LARGE, part(0, 1), SIZE_MAX / 8, part(1, kLarge)));
  function = "lux_fhe_decrypt";
  expect_refused("ciphertexts is device memory",
                 lux_fhe_decrypt(secret, LUX_FHE_LARGE, device, 1, part(0, 1)));
  expect_refused("messages is NULL", lux_fhe_decrypt(secret, LUX_FHE_LARGE, part(0, kLarge), 1, {}));
  function = "lux_fhe_phases";
  expect_refused("phases overlaps", lux_fhe_phases(secret, LUX_FHE_LARGE, part(0, kLarge), 1, part(0, 1)));
  ASSERT_OK(lux_fhe_encrypt(secret, LUX_FHE_LARGE, {}, 0, {}));
  ASSERT_OK(lux_fhe_decrypt(secret, LUX_FHE_LARGE, {}, 0, {}));
  lux_fhe_secret_destroy(nullptr);
}

TEST_P(TfheArguments, LinearOperations) {
  const LuxBuffer a = part(0, kSmall), b = part(1, kSmall), out = part(2, kSmall);
  const LuxBuffer shifted = lux_host_buffer(&words[257], 8 * kSmall);
  constexpr LuxFheForm kForm = LUX_FHE_SMALL;
  function = "lux_fhe_linear";
  expect_refused("form", lux_fhe_linear(gpu, &params, kBadForm, a, 1, b, 1, 0, 1, out, nullptr));
  expect_refused("b is NULL", lux_fhe_linear(gpu, &params, kForm, a, 1, {}, 1, 0, 1, out, nullptr));
  expect_refused("a has", lux_fhe_linear(gpu, &params, LUX_FHE_LARGE, a, 1, b, 1, 0, 1, out, nullptr));
  expect_refused("overlaps b", lux_fhe_linear(gpu, &params, kForm, a, 1, b, 1, 0, 1, shifted, nullptr));
  expect_refused("count",
                 lux_fhe_linear(gpu, &params, kForm, a, 1, b, 1, 0, SIZE_MAX / 32 + 2, out, nullptr));
  function = "lux_fhe_combine";
  const std::vector<LuxFheTerm> terms{{0, 2}, {1, 1}};
  expect_refused("terms[1].index",
                 lux_fhe_combine(gpu, &params, kForm, a, 1, host(terms), 2, 1, out, nullptr));
  expect_refused("terms has", lux_fhe_combine(gpu, &params, kForm, a, 1, host(terms), 3, 1, out, nullptr));
  expect_refused("inputs has", lux_fhe_combine(gpu, &params, kForm, a, 2, host(terms), 2, 1, out, nullptr));
  expect_refused("overlaps inputs",
                 lux_fhe_combine(gpu, &params, kForm, a, 1, host(terms), 1, 1, a, nullptr));
  expect_refused("width", lux_fhe_combine(gpu, &params, kForm, a, 1, host(terms), SIZE_MAX, 1, out, nullptr));
  ASSERT_OK(lux_fhe_linear(gpu, &params, kForm, {}, 1, {}, 1, 0, 0, {}, nullptr));
  ASSERT_OK(lux_fhe_combine(gpu, &params, kForm, {}, 0, {}, 0, 0, {}, nullptr));
}

TEST_P(TfheArguments, KeysAndBatches) {
  const Words bsk(kShape.bsk_words()), ksk(kShape.ksk_words());
  LuxFheKeys* made = nullptr;
  function = "lux_fhe_keys_load";
  expect_refused("mode", lux_fhe_keys_load(gpu, &params, static_cast<LuxFheMode>(2), host(bsk), {}, &made));
  expect_refused("left out", lux_fhe_keys_load(gpu, &params, LUX_FHE_EXACT, {}, {}, &made));
  expect_refused("bootstrap_key has", lux_fhe_keys_load(gpu, &params, LUX_FHE_EXACT, host(ksk), {}, &made));
  expect_refused("switch_key has", lux_fhe_keys_load(gpu, &params, LUX_FHE_EXACT, {}, part(0, 63), &made));
  expect_refused("keys", lux_fhe_keys_load(gpu, &params, LUX_FHE_EXACT, host(bsk), {}, nullptr));
  EXPECT_EQ(made, nullptr);
  EXPECT_EQ(lux_fhe_keys_memory(nullptr), 0U);
  lux_fhe_keys_destroy(nullptr);

  const Keys both = load(params, {}, bsk, ksk), switching = load(params, {}, {}, ksk),
             rotating = load(params, {}, bsk, {});
  const LuxBuffer in = part(0, 3 * kLarge), out = part(1, 3 * kLarge), rows = part(2, 24);
  const LuxFheTables one{rows, 1, {}};
  const auto apply = [&](const LuxFheTables& tables) {
    return lux_fhe_apply(gpu, both.get(), in, 3, tables, out, nullptr);
  };
  function = "lux_fhe_apply";
  expect_refused("keys", lux_fhe_apply(gpu, nullptr, in, 3, one, out, nullptr));
  expect_refused("no bootstrap_key", lux_fhe_apply(gpu, switching.get(), in, 3, one, out, nullptr));
  expect_refused("no switch_key", lux_fhe_apply(gpu, rotating.get(), in, 3, one, out, nullptr));
  expect_refused("input has", lux_fhe_apply(gpu, both.get(), in, 4, one, out, nullptr));
  expect_refused("output is NULL", lux_fhe_apply(gpu, both.get(), in, 3, one, {}, nullptr));
  expect_refused("count", lux_fhe_apply(gpu, both.get(), in, SIZE_MAX / 8, one, out, nullptr));
  expect_refused("overlaps input",
                 lux_fhe_apply(gpu, both.get(), in, 2, one, lux_buffer_slice(in, 8, 144), nullptr));
  expect_refused("overlaps tables", apply({out, 1, {}}));
  expect_refused("tables.count is 0", apply({}));
  expect_refused("tables.count 2", apply({rows, 2, {}}));
  expect_refused("tables.tables has", apply({part(2, 23), 3, {}}));
  expect_refused("tables.indices has", apply({rows, 2, host(std::vector<uint32_t>{0, 1})}));
  expect_refused("tables.indices[2] is 2", apply({rows, 2, host(std::vector<uint32_t>{0, 1, 2})}));
  function = "lux_fhe_keyswitch";
  expect_refused("overlaps input", lux_fhe_keyswitch(gpu, both.get(), in, 3, in, nullptr));
  function = "lux_fhe_bootstrap";
  expect_refused("overlaps input", lux_fhe_bootstrap(gpu, both.get(), in, 3, one, in, nullptr));
  ASSERT_OK(lux_fhe_apply(gpu, both.get(), {}, 0, {}, {}, nullptr));
  if (on_gpu()) {
    ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_CPU));
    expect_refused("keys belong", lux_fhe_bootstrap(gpu, both.get(), in, 3, one, out, nullptr));
  }
}

}  // namespace
}  // namespace lux::test::tfhe
