#include "fixture.hpp"

#include <openssl/evp.h>

#include <thread>

namespace lux::test {
namespace {

template <class Body>
void on_all_cores(size_t count, const Body& body) {
  const size_t cores = std::max(1U, std::thread::hardware_concurrency());
  std::vector<std::jthread> threads;
  threads.reserve(cores);
  for (size_t first = 0; first < cores; ++first) {
    threads.emplace_back([=] {
      for (size_t i = first; i < count; i += cores) body(i);
    });
  }
}

LuxEcrecoverOutput address_of(const Key& key) {
  static const EVP_MD* const keccak = EVP_MD_fetch(nullptr, "KECCAK-256", nullptr);
  LuxEcrecoverOutput output{};
  if (key == Key{}) return output;
  std::array<uint8_t, 32> digest{};
  output.valid = EVP_Digest(key.data(), key.size(), digest.data(), nullptr, keccak, nullptr);
  std::memcpy(output.address, &digest[12], sizeof output.address);
  return output;
}

void sign(LuxEcrecoverInput& input, Random& random) {
  secp256k1_ecdsa_recoverable_signature signature;
  int parity = 0;
  secp256k1_ecdsa_sign_recoverable(secp256k1::context(), &signature, input.msg_hash,
                                   random_bytes(random, 32).data(), nullptr, nullptr);
  secp256k1_ecdsa_recoverable_signature_serialize_compact(
      secp256k1::context(), reinterpret_cast<uint8_t*>(&input), &parity, &signature);
  input.v = std::array{0, 27, 37}[random() % 3] + parity;
}

// Sets a run of a value's bytes to all zeros or all ones.
void flatten(uint8_t* value, Random& random) {
  const size_t begin = random() % 2 * (random() % 32), length = 1 + random() % (32 - begin);
  std::memset(value + begin, random() % 2 == 0 ? 0 : 0xFF, length);
}

}  // namespace

LUX_ON_EVERY_TARGET(Ecrecover);

Recovered reference(const Inputs& inputs, uint32_t flags) {
  Recovered expected{std::vector<LuxEcrecoverOutput>(inputs.size()), std::vector<Key>(inputs.size())};
  on_all_cores(inputs.size(), [&](size_t i) {
    expected.keys[i] = secp256k1::recover(inputs[i], flags == LUX_ECRECOVER_LOW_S);
    expected.addresses[i] = address_of(expected.keys[i]);
  });
  return expected;
}

Inputs mixed_inputs(size_t count) {
  Inputs inputs(count);
  on_all_cores(count, [&](size_t i) {
    Random random(i);
    LuxEcrecoverInput& input = inputs[i];
    const std::span bytes(reinterpret_cast<uint8_t*>(&input), sizeof input);
    fill_random(random, bytes);
    if (random() % 2 == 0) sign(input, random);
    switch (random() % 8) {
      case 0: bytes[random() % offsetof(LuxEcrecoverInput, _pad2)] ^= 1 << random() % 8; break;
      case 1: flatten(input.r, random); break;
      case 2: flatten(input.s, random); break;
      case 3: flatten(input.msg_hash, random); break;
      default: break;
    }
  });
  return inputs;
}

Recovered Ecrecover::recover(const Inputs& inputs, uint32_t flags) {
  const LuxEcrecoverOutput poison{{1}, 1, {1}};
  Recovered found{std::vector(inputs.size(), poison), std::vector(inputs.size(), Key{1})};
  EXPECT_EQ(lux_ecrecover(gpu, buffer_of(inputs), inputs.size(), flags, buffer_of(found.addresses),
                          buffer_of(found.keys), nullptr),
            LUX_OK)
      << message();
  EXPECT_EQ(lux_gpu_last_backend(gpu), backend());
  if (flags == 0) {
    std::vector plain(inputs.size(), poison);
    EXPECT_EQ(lux_gpu_ecrecover_batch(gpu, inputs.data(), plain.data(), inputs.size()), LUX_OK) << message();
    EXPECT_EQ(std::memcmp(plain.data(), found.addresses.data(), buffer_of(plain).size), 0);
  }
  return found;
}

void Ecrecover::expect_results(const Inputs& inputs, uint32_t flags, const Recovered& expected) {
  const Recovered found = recover(inputs, flags);
  for (size_t i = 0; i < inputs.size(); ++i) {
    ASSERT_EQ(found.keys[i], expected.keys[i]) << i << " of " << inputs.size() << ": " << hex_of(inputs[i]);
    ASSERT_EQ(hex_of(found.addresses[i]), hex_of(expected.addresses[i])) << i << ": " << hex_of(inputs[i]);
  }
}

}  // namespace lux::test
