// The cell calls on host memory.
#pragma once

#include <lux/gpu/eth/cells.h>

#include "conformance/blob/fixture.hpp"

namespace lux::test {

inline constexpr size_t kCellCount = LUX_ETH_CELLS, kCellBytes = LUX_ETH_CELL_BYTES,
                        kProofBytes = LUX_ETH_G1_BYTES;

// Each array is equal or not as a whole, which keeps a failure's message short.
struct Extended {
  Bytes cells, proofs;

  explicit Extended(size_t blobs = 0, uint8_t fill = 0xAA)
      : cells(blobs * kCellCount * kCellBytes, fill), proofs(blobs * kCellCount * kProofBytes, fill) {}
  bool operator==(const Extended&) const = default;
  void add(const Extended& more) {
    append(cells, more.cells);
    append(proofs, more.proofs);
  }
};

struct ProvedBlob : Extended {
  Bytes blob, commitment;
};

// The arrays that verification and recovery take.
struct CellList {
  Bytes commitments, cells, proofs;
  std::vector<uint64_t> indices, offsets{0};

  void add(const ProvedBlob& from, size_t index);
  // Ends a run.
  void close() { offsets.push_back(indices.size()); }
  size_t count() const { return offsets.size() - 1; }

  LuxBuffer index_buffer() const {
    return lux_host_buffer(indices.data(), indices.size() * sizeof(uint64_t));
  }
  LuxRuns runs() const { return {lux_host_buffer(offsets.data(), offsets.size() * sizeof(uint64_t)), 0}; }
  // Leaves the cell well formed.
  void spoil(size_t cell) { cells[(cell + 1) * kCellBytes - 1] ^= 1; }
};

// x^reversed(i) for the root x of order 8192: the point of element i of an extended blob.
const std::vector<Number>& extended_points();

class Cells : public WithSetup {
 protected:
  Extended extend(const Bytes& blobs);
  ProvedBlob proved(const Bytes& blob);
  // A few random blobs, proved once for each backend.
  const std::vector<ProvedBlob>& samples();

  Bytes verify(const CellList& list);
  // The verdicts must be `expected`.
  Extended recover(const CellList& list, const Bytes& expected);

  // Whether the target has time for large batches.
  static bool is_fast() { return (GetParam().level == LUX_CPU_AVX512 && !on_lavapipe()) || long_tests(); }
};

}  // namespace lux::test
