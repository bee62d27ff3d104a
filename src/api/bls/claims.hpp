// Every kind of verification: an item claims that its signature is the sum over its terms, each of which is a
// key and a message.
#pragma once

#include "api/bls/messages.hpp"
#include "api/bls/points.hpp"
#include "api/hash_to_curve/points.hpp"

namespace lux::core::bls {

// Writes the keys of terms from `first` on as LUX_POINTS_XY in device memory, and a verdict for each. A good
// key lies in the subgroup, and is not infinity.
using Keys =
    std::function<void(const Steps& steps, size_t first, const LuxPoints& out, std::span<uint8_t> verdicts)>;

Keys given_keys(const LuxPoints& keys);

struct Claims {
  Tag tag;
  Runs terms;  // of each item; they are short runs
  Keys keys;
  Messages messages;
  LuxPoints signatures;
  bool may_repeat_messages = false;  // within an item
};

// A byte for each item.
std::vector<uint8_t> verify(const Steps& steps, const Claims& claims);

// The expected time of that for given keys, if every item is true and every message is different.
double verify_seconds(const Route& where, const LuxPoints& keys, const Runs& messages,
                      const LuxPoints& signatures, size_t items);

}  // namespace lux::core::bls
