#include <lux/gpu/fhe.h>

#include <cstring>

#include "selftest/check.hpp"
#include "selftest/sample.hpp"

namespace lux::cli {
namespace {

using Words = std::vector<uint64_t>;

// Far too small to be secure.
constexpr LuxFheParams kParams{2, 1024, 1, 2, 15, 4, 4, 2, {LUX_FHE_TUNIFORM, 30}, {LUX_FHE_GAUSSIAN, 12}};
constexpr size_t kKeyWords = 16384;  // enough for either key

LuxBuffer host(const Words& words) { return lux_host_buffer(words.data(), words.size() * sizeof(uint64_t)); }

Words sample_words() {
  Words words(kKeyWords);
  std::memcpy(words.data(), sample_bytes(host(words).size).data(), host(words).size);
  return words;
}

uint64_t fingerprint_of(const Words& words) {
  return fingerprint({reinterpret_cast<const uint8_t*>(words.data()), host(words).size});
}

uint64_t any_modulus(LuxGPU* gpu) {
  constexpr uint64_t kGoldilocks = 0xFFFFFFFF00000001;
  const Words sample = sample_words();
  const uint64_t* words = sample.data();
  Words large(65), small(3);
  check(gpu, lux_tfhe_bootstrap(gpu, words, large.data(), words, words, 2, 64, 1, 2, 15, kGoldilocks));
  check(gpu, lux_tfhe_keyswitch(gpu, large.data(), small.data(), words, 64, 2, 2, 15, kGoldilocks));
  return fingerprint_of(small);
}

Words apply(LuxGPU* gpu, LuxFheMode mode, const Words& bsk, const Words& ksk, const Words& input,
            const Words& table) {
  LuxFheKeys* made = nullptr;
  check(gpu, lux_fhe_keys_load(gpu, &kParams, mode, host(bsk), host(ksk), &made));
  const std::shared_ptr<LuxFheKeys> keys(made, lux_fhe_keys_destroy);
  Words output(kParams.N + 1);
  check(gpu, lux_fhe_apply(gpu, made, host(input), 1, {host(table), 1, {}}, host(output), nullptr));
  return output;
}

uint64_t exact_mode(LuxGPU* gpu) {
  const Words sample = sample_words();
  return fingerprint_of(apply(gpu, LUX_FHE_EXACT, sample, sample, sample, sample));
}

// Its words are not fixed, so it has to decrypt.
bool fft_mode(LuxGPU* gpu) {
  LuxFheSecret* made = nullptr;
  check(nullptr, lux_fhe_secret_create(&kParams, &made));
  const std::shared_ptr<LuxFheSecret> secret(made, lux_fhe_secret_destroy);
  Words bsk(kKeyWords), ksk(kKeyWords), table(kParams.N), input(kParams.N + 1), message{1}, phase(1);
  check(nullptr, lux_fhe_keys_generate(made, host(bsk), host(ksk)));
  check(nullptr,
        lux_fhe_table(&kParams, [](uint64_t each, void*) { return each + 2; }, nullptr, host(table)));
  check(nullptr, lux_fhe_encrypt(made, LUX_FHE_LARGE, host(message), 1, host(input)));
  check(nullptr, lux_fhe_phases(made, LUX_FHE_LARGE, host(apply(gpu, LUX_FHE_FFT, bsk, ksk, input, table)), 1,
                                host(phase)));
  // The message is 3, and at least the next 17 bits are clear of noise.
  return lux_fhe_decode_phase(phase[0], 1 << 20, 0) == 3 << 17;
}

// The answers come from the definitions, with Python's integers.
const Registered<Check> registered{[](std::vector<Check>& checks) {
  checks.push_back({"tfhe", [](LuxGPU* gpu) { return any_modulus(gpu) == 0x36A56EF468ED6E75; }});
  checks.push_back({"tfhe exact", [](LuxGPU* gpu) { return exact_mode(gpu) == 0x27833CFAF269B748; }});
  checks.push_back({"tfhe fft", fft_mode});
}};

}  // namespace
}  // namespace lux::cli
