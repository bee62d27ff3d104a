// libsecp256k1, as the independent reference for the curve and for ecrecover.
#pragma once

#include <lux/gpu/signature.h>
#include <secp256k1_recovery.h>

#include <array>
#include <cstring>

#include "support/number.hpp"

namespace lux::test::secp256k1 {

// x and y, big-endian; all zero for infinity.
using Key = std::array<uint8_t, LUX_ECRECOVER_KEY_BYTES>;

inline const secp256k1_context* context() {
  static const secp256k1_context* const instance = secp256k1_context_create(SECP256K1_CONTEXT_NONE);
  return instance;
}

inline Key serialize(const secp256k1_pubkey& point) {
  std::array<uint8_t, 65> bytes{};
  size_t size = bytes.size();
  secp256k1_ec_pubkey_serialize(context(), bytes.data(), &size, &point, SECP256K1_EC_UNCOMPRESSED);
  Key key;
  std::memcpy(key.data(), &bytes[1], key.size());
  return key;
}

inline Number x_of(const Key& key) { return Number::from_big_endian(std::span(key).first(32)); }
inline Number y_of(const Key& key) { return Number::from_big_endian(std::span(key).last(32)); }

inline Key times_generator(const Number& k) {
  std::array<uint8_t, 32> bytes{};
  (k % kOrder).to_big_endian(bytes);
  secp256k1_pubkey point;
  return secp256k1_ec_pubkey_create(context(), &point, bytes.data()) == 1 ? serialize(point) : Key{};
}

inline Key recover(const LuxEcrecoverInput& input, bool low_s) {
  const int v = input.v;
  if (v > 1 && v != 27 && v != 28 && v < 35) return {};
  const int parity = v <= 1 ? v : (v - 27) % 2;
  secp256k1_ecdsa_recoverable_signature signature;
  secp256k1_ecdsa_signature plain;
  secp256k1_pubkey point;
  const auto* r_and_s = reinterpret_cast<const uint8_t*>(&input);
  if (secp256k1_ecdsa_recoverable_signature_parse_compact(context(), &signature, r_and_s, parity) == 0)
    return {};
  secp256k1_ecdsa_recoverable_signature_convert(context(), &plain, &signature);
  if (low_s && secp256k1_ecdsa_signature_normalize(context(), nullptr, &plain) == 1) return {};
  return secp256k1_ecdsa_recover(context(), &point, &signature, input.msg_hash) == 1 ? serialize(point)
                                                                                     : Key{};
}

}  // namespace lux::test::secp256k1
