// Bootstraps with real keys: they decrypt rightly, and their noise is what the formulas of docs/tfhe.md say.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

// In units of the modulus, for the client's own numbers of set key bits.
struct Variances {
  Variances(const Client& client, bool by_fft) {
    const LuxFheParams& p = client.params;
    const double n = p.n, N = p.N, k = p.k, levels = p.levels;
    const double small_ones = std::reduce(client.small_key.begin(), client.small_key.end(), 0.0);
    const double large_ones = std::reduce(client.large_key.begin(), client.large_key.end(), 0.0);
    const auto digit = [](double base_log) { return (std::exp2(2 * base_log) + 2) / 12; };
    const auto rounding = [](double bits) { return std::exp2(-2 * bits) / 12; };
    bootstrap = n * (k + 1) * levels * N * digit(p.base_log) * variance_of(p.glwe_noise) +
                small_ones * (1 + large_ones) * rounding(levels * p.base_log);
    if (by_fft) {
      // TFHE-rs fitted this to its own FFT. Another rounds as often in other places, and so differs a little.
      const double fit = 0.00705 * n * std::exp2(2.0 * p.base_log - 106) *
                         std::pow(levels * (k + 1), 1.01827) * std::pow(k * N, 1.22003) * N;
      fft_least = 0.75 * fit;
      fft_most = 1.5 * fit + n * (1 + large_ones) * rounding(levels == 1 ? 28 : 32);
    }
    // A digit's mean goes into switch_bias().
    key_switch = k * N * p.switch_levels * (digit(p.switch_base_log) - 0.25) * variance_of(p.lwe_noise) +
                 large_ones * rounding(p.switch_levels * p.switch_base_log);
    modulus_switch = (n / 4 + 1) * rounding(std::log2(2 * N));
  }

  double bootstrap, key_switch, modulus_switch;
  double fft_least = 0, fft_most = 0;
};

// A digit's mean is -1/2, so a key switch adds half the sum of its key's noise to every ciphertext.
double switch_bias(const Client& client) {
  const LuxFheParams& p = client.params;
  const Shape s{p.n, p.N, p.k, p.switch_levels, p.switch_base_log, 0};
  const size_t rows = client.large_key.size() * s.l;
  Words phases(rows);
  succeed(lux_fhe_phases(client.secret.get(), LUX_FHE_SMALL, host(client.ksk), rows, host(phases)));
  uint64_t sum = 0;
  for (size_t i = 0; i < rows; ++i) sum += phases[i] - client.large_key[i / s.l] * s.gadget(i % s.l);
  return static_cast<double>(static_cast<int64_t>(sum)) * 0x1p-65;
}

// A table's run for a message is centred half a step below it.
double switched_noise(const Client& client, View lwe, uint64_t message) {
  const LuxFheParams& p = client.params;
  const Shape native{p.n, p.N, p.k, 1, 1, 0}, switched{p.n, p.N, p.k, 1, 1, uint64_t{2} * p.N};
  const auto steps = static_cast<double>(phase(switched, centred_switch(native, lwe), client.small_key));
  return std::remainder((steps + 0.5 - static_cast<double>(message * p.N >> p.message_bits)) / 2 / p.N, 1);
}

// A sample's variance lies between `least` and `most`.
void expect_variance(const char* where, const std::vector<double>& samples, double least, double most) {
  constexpr double kModelError = 1.02;
  const Moments moments(samples);
  if (long_tests()) {
    std::printf("  %s: deviation 2^%.3f in %zu samples, against 2^%.3f to 2^%.3f; mean %.3f deviations\n",
                where, std::log2(moments.variance) / 2, samples.size(), std::log2(least) / 2,
                std::log2(most) / 2, moments.mean / std::sqrt(moments.variance));
  }
  EXPECT_TRUE(moments.fits(least / kModelError, most * kModelError)) << where;
}

class TfheNoise : public Tfhe {
 protected:
  // After the first round, each input is a sum of two earlier outputs with the largest weights that the set
  // allows, and a constant that moves it to a random message.
  void run(LuxFheSetName name, LuxFheMode mode, size_t count, size_t rounds) {
    const Client& client = Client::of(name);
    const LuxFheParams& params = client.params;
    const Keys keys = load(client, mode);
    const uint64_t p = uint64_t{1} << params.message_bits;
    const auto norm = static_cast<int32_t>(lux_fhe_set(name)->max_norm);
    const int32_t first = norm == 5 ? 4 : norm, second = norm == 5 ? -3 : 0;
    Random random(count);
    const auto random_messages = [&](size_t size) {
      Words messages = random_words(random, size);
      for (uint64_t& message : messages) message %= p;
      return messages;
    };

    constexpr size_t kTables = 16;
    std::vector<Words> functions;
    Words tables;
    for (size_t i = 0; i < kTables; ++i) {
      Words& permutation = functions.emplace_back(p);  // A table of zeros would give no noise.
      std::iota(permutation.begin(), permutation.end(), 0);
      std::ranges::shuffle(permutation, random);
      std::ranges::copy(table_of(params, permutation), std::back_inserter(tables));
    }

    Words messages = random_messages(count), results(count);
    const Words input = client.encrypt(messages), output(input.size()), small(count * (params.n + 1));
    std::vector<double> at_switch, at_output;
    for (size_t round = 0; round < rounds; ++round) {
      std::vector<uint32_t> indices(count);
      for (size_t i = 0; i < count; ++i) results[i] = functions[indices[i] = random() % kTables][messages[i]];
      ASSERT_OK(lux_fhe_apply(gpu, keys.get(), host(input), count, {host(tables), kTables, host(indices)},
                              host(output), nullptr));
      ASSERT_TRUE(same(client.decrypt(output), results)) << "round " << round;
      std::ranges::copy(client.noise(output, results), std::back_inserter(at_output));

      messages = random_messages(count);
      std::vector<LuxFheTerm> terms;
      for (uint32_t i = 0; i < count; ++i) {
        const auto next = static_cast<uint32_t>((i + 1) % count);
        const auto constant = static_cast<int32_t>(messages[i] - first * results[i] - second * results[next]);
        terms.insert(terms.end(), {{i, first}, {next, second}, {LUX_FHE_ONE, constant}});
      }
      ASSERT_OK(lux_fhe_combine(gpu, &params, LUX_FHE_LARGE, host(output), count, host(terms), 3, count,
                                host(input), nullptr));
      ASSERT_OK(lux_fhe_keyswitch(gpu, keys.get(), host(input), count, host(small), nullptr));
      for (size_t i = 0; i < count; ++i) {
        at_switch.push_back(switched_noise(client, row(small, i, params.n + 1), messages[i]));
      }
    }

    const Variances v(client, mode == LUX_FHE_FFT && !on_wgpu());  // WebGPU is exact in both modes.
    const double rest = v.key_switch + v.modulus_switch;
    const double least = v.bootstrap + v.fft_least, most = v.bootstrap + v.fft_most;
    expect_variance("after the modulus switch", at_switch, norm * norm * least + rest,
                    norm * norm * most + rest);
    expect_variance("at the output", at_output, least, most);
    const Moments switched(at_switch), out(at_output);
    EXPECT_NEAR(switched.mean, switch_bias(client) + (first + second) * out.mean,
                6 * std::sqrt(rest / switched.count));
  }

  static size_t batch(size_t on_a_cpu) { return on_gpu() ? sized(1000, 4) : on_a_cpu; }
};
LUX_ON_EVERY_TARGET(TfheNoise);

// The long form makes 100,000 bootstraps on a GPU, and prints the noise.
size_t default_rounds() { return long_tests() ? 100 : 2; }

TEST_P(TfheNoise, DefaultSetExact) { run(LUX_FHE_DEFAULT, LUX_FHE_EXACT, batch(16), default_rounds()); }
TEST_P(TfheNoise, DefaultSetFft) { run(LUX_FHE_DEFAULT, LUX_FHE_FFT, batch(32), default_rounds()); }

TEST_P(TfheNoise, OtherSets) {
  for (const LuxFheSetName name : {LUX_FHE_LEGACY_630, LUX_FHE_LEGACY_742}) {
    for (const LuxFheMode mode : kModes) {
      SCOPED_TRACE(testing::Message() << lux_fhe_set(name)->name << ", mode " << mode);
      run(name, mode, batch(4), long_tests() ? 20 : 2);
    }
  }
}

}  // namespace
}  // namespace lux::test::tfhe
