#pragma once

#include <vector>

#include "support/secp256k1.hpp"
#include "support/target.hpp"

namespace lux::test {

using secp256k1::Key;
using Inputs = std::vector<LuxEcrecoverInput>;

template <class T>
std::string hex_of(const T& value) {
  return to_hex({reinterpret_cast<const uint8_t*>(&value), sizeof value});
}

template <class T>
LuxBuffer buffer_of(const std::vector<T>& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof(T));
}

struct Recovered {
  std::vector<LuxEcrecoverOutput> addresses;
  std::vector<Key> keys;
};

// libsecp256k1's keys, and OpenSSL's hashes of them.
Recovered reference(const Inputs& inputs, uint32_t flags);

// Signatures, random values, and corrupted forms of both, with random padding.
Inputs mixed_inputs(size_t count);

class Ecrecover : public OnTarget {
 protected:
  // Through the general call, and without flags through that of gpu.h too.
  Recovered recover(const Inputs& inputs, uint32_t flags = 0);
  void expect_results(const Inputs& inputs, uint32_t flags, const Recovered& expected);
  void expect_reference(const Inputs& inputs, uint32_t flags = 0) {
    expect_results(inputs, flags, reference(inputs, flags));
  }
};

}  // namespace lux::test
