#pragma once

#include <lux/gpu/pairing/hash_to_curve.h>
#include <lux/gpu/zk/curve.h>

#include "support/target.hpp"

namespace lux::test::to_curve {

inline constexpr LuxGroup kG1 = LUX_GROUP_BLS12_381_G1, kG2 = LUX_GROUP_BLS12_381_G2;

struct Suite {
  LuxGroup group;
  bool random_oracle;

  auto call() const { return random_oracle ? lux_hash_to_curve : lux_encode_to_curve; }
  std::string name() const {
    return std::string(group == kG1 ? "G1" : "G2") + (random_oracle ? " RO" : " NU");
  }
};

inline constexpr Suite kSuites[] = {{kG1, true}, {kG1, false}, {kG2, true}, {kG2, false}};

template <class Items>
LuxBuffer whole(const Items& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof items[0]);
}

// Messages end to end.
struct Batch {
  Bytes data;
  std::vector<uint64_t> offsets{0};

  static Batch of_lengths(const std::vector<size_t>& lengths);
  void add(std::string_view message);
  size_t count() const { return offsets.size() - 1; }
  LuxStrings strings() const { return {whole(data), {whole(offsets), 0}}; }
};

// Points in LUX_POINTS_XY, by blst.
Bytes expected_hashes(Suite suite, std::string_view tag, const Batch& batch);
Bytes expected_maps(LuxGroup group, const Bytes& elements);

inline size_t element_bytes(LuxGroup group) { return size_t{LUX_MAP_INTEGER_BYTES} * (group == kG1 ? 1 : 2); }
Bytes random_elements(LuxGroup group, size_t count);

// `bytes`, over and over, up to `size`.
Bytes repeated(const Bytes& bytes, size_t size);
// Names the first point that differs.
testing::AssertionResult same_points(LuxGroup group, const Bytes& found, const Bytes& expected);

// The calls, with results in host memory. A failure fails the test.
class HashToCurve : public OnTarget {
 protected:
  // An emulated one does not count.
  static bool on_gpu() { return backend() != LUX_BACKEND_CPU && !on_lavapipe(); }

  Bytes hash(Suite suite, std::string_view tag, const LuxStrings& messages, size_t count,
             LuxPointFormat format = LUX_POINTS_XY);
  Bytes map(LuxGroup group, const Bytes& elements, LuxPointFormat format = LUX_POINTS_XY);
  testing::AssertionResult agrees(Suite suite, std::string_view tag, const Batch& batch);
};

}  // namespace lux::test::to_curve
