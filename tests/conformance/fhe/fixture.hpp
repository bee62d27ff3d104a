#pragma once

#include <lux/gpu/fhe.h>

#include <memory>

#include "conformance/fhe/reference.hpp"
#include "support/target.hpp"

namespace lux::test::tfhe {

using Keys = std::unique_ptr<LuxFheKeys, decltype(&lux_fhe_keys_destroy)>;

inline constexpr LuxFheMode kModes[] = {LUX_FHE_EXACT, LUX_FHE_FFT};

template <class Item>
LuxBuffer host(const std::vector<Item>& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof(Item));
}

inline View row(View rows, size_t index, size_t words) { return rows.subspan(index * words, words); }

// A failure names the first word that differs.
testing::AssertionResult same(View got, View expected);

// Throws the thread's message.
void succeed(LuxError status, LuxGPU* gpu = nullptr);

// A well-formed set, for keys of arbitrary words, with one gadget for both.
LuxFheParams params_of(const Shape& shape);

Words table_of(const LuxFheParams& params, const Words& values);

// A new secret, and its evaluation keys.
struct Client {
  explicit Client(const LuxFheParams& set);
  // One for each named set.
  static const Client& of(LuxFheSetName name);

  size_t words(LuxFheForm form) const { return (form == LUX_FHE_LARGE ? large_key : small_key).size() + 1; }
  Words encrypt(const Words& messages, LuxFheForm form = LUX_FHE_LARGE) const;
  Words decrypt(const Words& ciphertexts, LuxFheForm form = LUX_FHE_LARGE) const;
  // Each phase less its message's encoding, in units of the modulus.
  std::vector<double> noise(const Words& ciphertexts, const Words& messages,
                            LuxFheForm form = LUX_FHE_LARGE) const;

  LuxFheParams params;
  std::unique_ptr<LuxFheSecret, decltype(&lux_fhe_secret_destroy)> secret{nullptr, lux_fhe_secret_destroy};
  Words small_key, large_key, bsk, ksk;
};

// In units of the modulus.
double variance_of(const LuxFheNoise& noise);

struct Moments {
  explicit Moments(const std::vector<double>& samples);
  // Whether normal samples with a variance from `least` to `most` could give this one, within six deviations.
  testing::AssertionResult fits(double least, double most) const;

  double count, mean = 0, variance = 0;
};

class Tfhe : public OnTarget {
 protected:
  static bool on_gpu() { return backend() != LUX_BACKEND_CPU; }

  Keys load(const LuxFheParams& params, LuxFheMode mode, const Words& bsk, const Words& ksk);
  Keys load(const Client& client, LuxFheMode mode) {
    return load(client.params, mode, client.bsk, client.ksk);
  }

  // A copy that starts `offset` bytes past an aligned address.
  LuxBuffer place(LuxMemory memory, size_t offset, const LuxBuffer& source);
  Words read(const LuxBuffer& buffer, LuxStream* stream = nullptr);

 private:
  std::vector<Bytes> pageable_;
};

}  // namespace lux::test::tfhe
