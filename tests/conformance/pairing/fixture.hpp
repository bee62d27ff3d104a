#pragma once

#include "../curve/fixture.hpp"
#include "batch.hpp"

namespace lux::test {

inline LuxRuns runs_of(const std::vector<uint64_t>& offsets) {
  return {lux_host_buffer(offsets.data(), offsets.size() * sizeof(uint64_t)), 0};
}

// The calls on host memory. A failure fails the test.
class Pairings : public OnTarget {
 protected:
  // An emulated one does not count.
  static bool on_gpu() { return backend() != LUX_BACKEND_CPU && !on_lavapipe(); }

  LuxError try_values(const PairingBatch& batch, const Bytes& out);
  Bytes values(const PairingBatch& batch);
  Bytes verdicts(const PairingBatch& batch);

  // blst's, or on BN254 those of the single pairs (log G1, G2), each in a call of its own. The test against
  // py_ecc pins those.
  Bytes expected_values(const PairingBatch& batch);
  // Both calls, on `count` products that repeat those of `batch`.
  void expect_right(const PairingBatch& batch, const Bytes& expected, size_t count);
  void expect_right(const PairingBatch& batch) { expect_right(batch, expected_values(batch), batch.count()); }
};

}  // namespace lux::test
