#include "conformance/fhe/fixture.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace lux::test::tfhe {

testing::AssertionResult same(View got, View expected) {
  if (got.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  const auto [wrong, right] = std::ranges::mismatch(got, expected);
  if (wrong == got.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "word " << wrong - got.begin() << " of " << got.size() << " is "
                                     << *wrong << ", not " << *right;
}

void succeed(LuxError status, LuxGPU* gpu) {
  if (status != LUX_OK) throw std::runtime_error(lux_gpu_error(gpu));
}

LuxFheParams params_of(const Shape& shape) {
  const LuxFheNoise noise{LUX_FHE_TUNIFORM, 4};
  return {shape.n, shape.N, shape.k, shape.l, shape.base_log, shape.l, shape.base_log, 1, noise, noise};
}

Words table_of(const LuxFheParams& params, const Words& values) {
  Words table(params.N);
  const auto value = [](uint64_t message, void* all) { return static_cast<const Words*>(all)->at(message); };
  succeed(lux_fhe_table(&params, value, const_cast<Words*>(&values), host(table)));
  return table;
}

Client::Client(const LuxFheParams& set) : params(set), small_key(set.n), large_key(size_t{set.k} * set.N) {
  LuxFheSizes sizes{};
  succeed(lux_fhe_sizes(&params, &sizes));
  bsk.resize(sizes.bootstrap_key / 8);
  ksk.resize(sizes.switch_key / 8);
  LuxFheSecret* made = nullptr;
  succeed(lux_fhe_secret_create(&params, &made));
  secret.reset(made);
  succeed(lux_fhe_secret_export(made, host(small_key), host(large_key)));
  succeed(lux_fhe_keys_generate(made, host(bsk), host(ksk)));
}

const Client& Client::of(LuxFheSetName name) {
  static std::map<LuxFheSetName, Client> clients;
  return clients.try_emplace(name, lux_fhe_set(name)->params).first->second;
}

Words Client::encrypt(const Words& messages, LuxFheForm form) const {
  Words ciphertexts(messages.size() * words(form));
  succeed(lux_fhe_encrypt(secret.get(), form, host(messages), messages.size(), host(ciphertexts)));
  return ciphertexts;
}

Words Client::decrypt(const Words& ciphertexts, LuxFheForm form) const {
  Words messages(ciphertexts.size() / words(form));
  succeed(lux_fhe_decrypt(secret.get(), form, host(ciphertexts), messages.size(), host(messages)));
  return messages;
}

std::vector<double> Client::noise(const Words& ciphertexts, const Words& messages, LuxFheForm form) const {
  Words phases(messages.size());
  succeed(lux_fhe_phases(secret.get(), form, host(ciphertexts), phases.size(), host(phases)));
  std::vector<double> errors;
  for (size_t i = 0; i < phases.size(); ++i) {
    const auto error = static_cast<int64_t>(phases[i] - (messages[i] << (63 - params.message_bits)));
    errors.push_back(static_cast<double>(error) * 0x1p-64);
  }
  return errors;
}

double variance_of(const LuxFheNoise& noise) {
  const double square = std::exp2(2 * noise.bits);
  return (noise.distribution == LUX_FHE_GAUSSIAN ? square + 1.0 / 12 : square / 3 + 1.0 / 6) * 0x1p-128;
}

Moments::Moments(const std::vector<double>& samples) : count(static_cast<double>(samples.size())) {
  for (const double sample : samples) mean += sample / count;
  for (const double sample : samples) variance += (sample - mean) * (sample - mean) / (count - 1);
}

// The cube root of a sample variance is close to normal.
testing::AssertionResult Moments::fits(double least, double most) const {
  const double spread = 2 / (9 * (count - 1));
  const auto factor = [&](double deviations) {
    return std::pow(1 - spread + deviations * std::sqrt(spread), 3);
  };
  return testing::AssertionResult(variance > least * factor(-6) && variance < most * factor(6))
         << "the variance of " << count << " samples is " << variance << ", against " << least << " to "
         << most;
}

Keys Tfhe::load(const LuxFheParams& params, LuxFheMode mode, const Words& bsk, const Words& ksk) {
  LuxFheKeys* keys = nullptr;
  succeed(lux_fhe_keys_load(gpu, &params, mode, host(bsk), host(ksk), &keys), gpu);
  return {keys, lux_fhe_keys_destroy};
}

LuxBuffer Tfhe::place(LuxMemory memory, size_t offset, const LuxBuffer& source) {
  const size_t size = offset + source.size;
  const LuxBuffer whole =
      memory == LUX_MEMORY_HOST ? host(pageable_.emplace_back(size)) : allocate(memory, size);
  const LuxBuffer placed = lux_buffer_slice(whole, offset, source.size);
  succeed(lux_buffer_copy(gpu, placed, source, nullptr), gpu);
  return placed;
}

Words Tfhe::read(const LuxBuffer& buffer, LuxStream* stream) {
  Words words(buffer.size / 8);
  succeed(lux_buffer_copy(gpu, host(words), buffer, stream), gpu);
  return words;
}

}  // namespace lux::test::tfhe
