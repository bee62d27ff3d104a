// Parameter sets, tables, and the calls that take a secret.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

constexpr LuxFheNoise kNoises[] = {{LUX_FHE_TUNIFORM, 1},   {LUX_FHE_TUNIFORM, 17}, {LUX_FHE_TUNIFORM, 58},
                                   {LUX_FHE_GAUSSIAN, 1.7}, {LUX_FHE_GAUSSIAN, 39}, {LUX_FHE_GAUSSIAN, 56.5}};

// It is of no use but to test: k is 2, and the noises differ.
constexpr LuxFheParams kToy{27, 128, 2, 3, 11, 5, 5, 2, {LUX_FHE_GAUSSIAN, 20}, {LUX_FHE_TUNIFORM, 9}};

double as_fraction(uint64_t word) { return static_cast<double>(static_cast<int64_t>(word)) * 0x1p-64; }

void expect_noise(const std::vector<double>& samples, const LuxFheNoise& noise) {
  const Moments moments(samples);
  const double variance = variance_of(noise);
  EXPECT_TRUE(moments.fits(variance, variance)) << noise.bits;
  EXPECT_LT(std::abs(moments.mean), 6 * std::sqrt(variance / moments.count)) << noise.bits;
}

// No word repeats, and each bit is set half the time.
void expect_uniform(const Words& words) {
  EXPECT_EQ(std::set(words.begin(), words.end()).size(), words.size());
  const auto count = static_cast<double>(words.size());
  for (int bit = 0; bit < 64; ++bit) {
    const auto ones = std::ranges::count_if(words, [&](uint64_t word) { return (word >> bit & 1) != 0; });
    EXPECT_NEAR(ones, count / 2, 3.5 * std::sqrt(count)) << "bit " << bit;
  }
}

TEST(TfheClient, NamedSets) {
  const uint32_t shapes[][8] = {
      {918, 2048, 1, 1, 23, 4, 4, 4}, {630, 1024, 1, 3, 7, 8, 2, 1}, {742, 2048, 1, 2, 15, 5, 3, 4}};
  for (int name = 0; name < 3; ++name) {
    const LuxFheSet& set = *lux_fhe_set(static_cast<LuxFheSetName>(name));
    const LuxFheParams& p = set.params;
    EXPECT_TRUE(std::ranges::equal(
        shapes[name],
        std::array{p.n, p.N, p.k, p.levels, p.base_log, p.switch_levels, p.switch_base_log, p.message_bits}))
        << set.name;
  }
  const LuxFheParams& params = lux_fhe_set(LUX_FHE_DEFAULT)->params;
  EXPECT_TRUE(params.lwe_noise.distribution == LUX_FHE_TUNIFORM && params.lwe_noise.bits == 45);
  EXPECT_TRUE(params.glwe_noise.distribution == LUX_FHE_TUNIFORM && params.glwe_noise.bits == 17);
  LuxFheSizes sizes{};
  succeed(lux_fhe_sizes(&params, &sizes));
  EXPECT_EQ((Words{sizes.large_ciphertext, sizes.small_ciphertext, sizes.table, sizes.bootstrap_key,
                   sizes.switch_key}),
            (Words{16392, 7352, 16384, 60162048, 60227584}));
  for (const int name : {3, -1}) EXPECT_EQ(lux_fhe_set(static_cast<LuxFheSetName>(name)), nullptr);
}

TEST(TfheClient, ATableCentresEachRun) {
  LuxFheParams params = kToy;
  params.N = 16;
  Words expected{1, 1, 0, 0, 0, 0, 7, 7, 7, 7, 2, 2, 2, 2, 7, 7};
  for (uint64_t& word : expected) word <<= 61;
  EXPECT_EQ(table_of(params, {1, 8, 7, 2}), expected);
}

TEST(TfheClient, EncryptionsHaveTheirNoise) {
  constexpr size_t kCount = 100000;
  for (const LuxFheNoise& noise : kNoises) {
    const Client client({3, 4, 1, 1, 8, 1, 8, 1, noise, kToy.glwe_noise});
    const Words messages(kCount, 1);
    const std::vector<double> samples =
        client.noise(client.encrypt(messages, LUX_FHE_SMALL), messages, LUX_FHE_SMALL);
    expect_noise(samples, noise);
    // The share beyond each of some points tells the distribution's shape.
    const double unit = std::exp2(noise.bits);
    for (const double multiple : {0.25, 0.75, 1.0, 2.0, 3.0}) {
      const double point = std::floor(multiple * unit) + 0.5;
      const double share = noise.distribution == LUX_FHE_GAUSSIAN ? std::erfc(point / unit / std::sqrt(2))
                                                                  : std::max(0.0, 1 - point / unit);
      const auto beyond =
          std::ranges::count_if(samples, [&](double each) { return std::abs(each) * 0x1p64 > point; });
      EXPECT_NEAR(beyond, share * kCount, 6 * std::sqrt(share * kCount)) << noise.bits << ", " << multiple;
    }
  }
}

TEST(TfheClient, EvaluationKeysHoldTheContractsRows) {
  const Client client(kToy);
  const Shape s{kToy.n, kToy.N, kToy.k, kToy.levels, kToy.base_log, 0};
  const size_t mask_words = client.large_key.size();
  Words masks;
  std::vector<double> noise;
  for (size_t i = 0; i < client.bsk.size() / s.acc_words(); ++i) {
    const View stored = row(client.bsk, i, s.acc_words());
    Words glwe(stored.begin(), stored.end()), product(s.N);
    glwe[i / s.l % (s.k + 1) * s.N] -= client.small_key[i / s.l / (s.k + 1)] * s.gadget(i % s.l);
    for (size_t c = 0; c < s.k; ++c)
      add_product(s, row(client.large_key, c, s.N), row(glwe, c, s.N), product);
    for (size_t j = 0; j < s.N; ++j) noise.push_back(as_fraction(glwe[mask_words + j] - product[j]));
    std::copy_n(glwe.begin(), mask_words, std::back_inserter(masks));
  }
  expect_noise(noise, kToy.glwe_noise);

  const Shape switching{kToy.n, kToy.N, kToy.k, kToy.switch_levels, kToy.switch_base_log, 0};
  noise.clear();
  for (size_t i = 0; i < mask_words * switching.l; ++i) {
    const View lwe = row(client.ksk, i, s.n + 1);
    const uint64_t message = client.large_key[i / switching.l] * switching.gadget(i % switching.l);
    noise.push_back(as_fraction(phase(s, lwe, client.small_key) - message));
    std::copy_n(lwe.begin(), s.n, std::back_inserter(masks));
  }
  expect_noise(noise, kToy.lwe_noise);
  expect_uniform(masks);
}

TEST(TfheClient, EveryCallIsFresh) {
  const Client& client = Client::of(LUX_FHE_DEFAULT);
  for (const Words* key : {&client.small_key, &client.large_key}) {
    const auto size = static_cast<double>(key->size());
    EXPECT_NEAR(std::reduce(key->begin(), key->end(), 0.0), size / 2, 3 * std::sqrt(size));
  }
  EXPECT_NE(Client(kToy).large_key, Client(kToy).large_key);
  Words both = client.encrypt(Words(20));
  std::ranges::copy(client.encrypt(Words(20)), std::back_inserter(both));
  // Each row of a key too, whichever thread made it.
  for (const auto& [key, words] : {std::pair{&client.ksk, size_t{919}}, {&client.bsk, size_t{4096}}}) {
    for (size_t at = 1; at < key->size(); at += words) both.push_back((*key)[at]);
  }
  expect_uniform(both);
}

TEST(TfheClient, AnImportedSecretOpensBothForms) {
  const Client client(kToy);
  LuxFheSecret* imported = nullptr;
  succeed(lux_fhe_secret_import(&kToy, host(client.small_key), host(client.large_key), &imported));
  const Words messages{0, 1, 2, 3};
  for (const LuxFheForm form : {LUX_FHE_LARGE, LUX_FHE_SMALL}) {
    Words ciphertexts = client.encrypt(messages, form);
    const Words& key = form == LUX_FHE_LARGE ? client.large_key : client.small_key;
    EXPECT_EQ(lux_fhe_decode_phase(phase({1, 1, 1, 1, 1, 0}, row(ciphertexts, 3, key.size() + 1), key), 8, 0),
              3U);
    ciphertexts.back() += uint64_t{1} << 63;
    Bytes unaligned(1 + 8 * ciphertexts.size());
    std::memcpy(&unaligned[1], ciphertexts.data(), unaligned.size() - 1);
    const Words opened(4);
    succeed(lux_fhe_decrypt(imported, form, lux_host_buffer(&unaligned[1], unaligned.size() - 1), 4,
                            host(opened)));
    EXPECT_EQ(opened, (Words{0, 1, 2, 7}));
  }
  lux_fhe_secret_destroy(imported);
}

TEST_P(Tfhe, ASetOfOnesOwnWorksInBothModes) {
  const Client client(kToy);
  const Words table = table_of(kToy, {2, 0, 3, 1});
  for (const LuxFheMode mode : kModes) {
    const Words data = client.encrypt({0, 1, 2, 3});
    ASSERT_OK(lux_fhe_apply(gpu, load(client, mode).get(), host(data), 4, {host(table), 1, {}}, host(data),
                            nullptr));
    EXPECT_EQ(client.decrypt(data), (Words{2, 0, 3, 1}));
  }
}

}  // namespace
}  // namespace lux::test::tfhe
