// Keys, signatures and verdicts from blst. Points are in ZCash's encoding, and compressed unless stated.
#pragma once

#include <lux/gpu/pairing/bls.h>

#include <set>

#include "support/bytes.hpp"

namespace lux::test::bls {

// Small, so that the secret of a sum of keys is a plain sum. 0 gives infinity.
using Secret = int64_t;

inline constexpr std::string_view kBasic = LUX_BLS_TAG_BASIC, kPop = LUX_BLS_TAG_POP;

Secret random_secret(Random& random);
Bytes key_of(Secret secret);
Bytes sign(Secret secret, const Bytes& message, std::string_view tag = kBasic);
Bytes proof_of(Secret secret);
Bytes sum_of_signatures(const std::vector<Bytes>& signatures);
Bytes uncompressed(const Bytes& point);
// A point of the curve with the size of `like`.
Bytes outside_subgroup(const Bytes& like);

struct Signed {
  Secret secret;
  Bytes key, message, signature;
};

// With the checks of lux_bls_verify().
bool blst_accepts(const Signed& item, std::string_view tag = kBasic);

// True under kBasic, with different keys, and different messages of 0 to 70 bytes. They are made once.
std::vector<Signed> true_items(size_t count);
// True too, with item i on message i mod `messages`.
std::vector<Signed> items_sharing(size_t messages, size_t count);
// Gives those items a wrong signature of the subgroup, and gives all the verdicts.
Bytes falsify(std::vector<Signed>& items, const std::set<size_t>& which);

// Strings, or points, as the general calls take them.
struct Flat {
  Flat() = default;
  explicit Flat(const Bytes& string) { add(string); }
  Flat(const std::vector<Bytes>& strings) {  // NOLINT(google-explicit-constructor)
    for (const Bytes& string : strings) add(string);
  }
  Flat(const std::vector<Signed>& items, Bytes Signed::* field) {
    for (const Signed& item : items) add(item.*field);
  }

  void add(const Bytes& string) {
    data.insert(data.end(), string.begin(), string.end());
    offsets.push_back(data.size());
  }
  size_t count() const { return offsets.size() - 1; }
  LuxRuns runs() const { return {lux_host_buffer(offsets.data(), 8 * offsets.size()), 0}; }
  LuxStrings strings() const { return {lux_host_buffer(data.data(), data.size()), runs()}; }
  LuxPoints points() const { return {strings().data, LUX_POINTS_ZCASH_COMPRESSED, 0}; }

  Bytes data;
  std::vector<uint64_t> offsets{0};
};

}  // namespace lux::test::bls
