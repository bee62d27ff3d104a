// From cells to what they claim, run by run.
//
// A cell with the commitment C, the root a, the proof P and the interpolating polynomial I claims that
// e(P, [tau^64] G2) = e(C + a P - [I(tau)] G1, G2). With a random weight for each cell, a sum of claims holds
// only if all of them do, but for a chance of 2^-70.
#pragma once

#include "api/blob/encodings.hpp"
#include "api/cell/point_table.hpp"
#include "api/cell/scalars.hpp"

namespace lux::eth::cell {

// The caller's arrays, or a part of them.
struct CellArrays {
  LuxBuffer commitments, indices, cells, proofs;

  CellArrays of(size_t first, size_t count) const {
    const auto part = [&](const LuxBuffer& all, size_t each) {
      return slice(all, first * each, count * each);
    };
    return {part(commitments, LUX_ETH_G1_BYTES), part(indices, sizeof(uint64_t)),
            part(cells, LUX_ETH_CELL_BYTES), part(proofs, LUX_ETH_G1_BYTES)};
  }
};

// What verification needs of a setup, in one backend's memory.
struct Verifier : Tables {
  Verifier(const core::Steps& steps, const LuxEthSetup& setup, const Domain& domain);

  std::vector<Scalar> roots;  // of each cell
  Transform to_coefficients;
  core::Temporary twists;  // for each cell, the row of factors that moves that polynomial to its points
  PointTable powers;       // of tau
};

// One for each run in which nothing is malformed.
struct Claims {
  std::vector<size_t> runs;
  core::Temporary points;       // two for each: the weighted sums of P, and of C + a P
  core::Temporary polynomials;  // a row for each: that of I
  double seconds = 0;           // expected, for making them
};

// Run i is the cells [offsets[i], offsets[i + 1]), and is not empty.
Claims claims_of(const core::Steps& steps, const Verifier& verifier, const CellArrays& arrays,
                 std::span<const uint32_t> offsets);

// The expected time of that for so many cells, of which so many have each kind of multiple.
struct ClaimCounts {
  size_t points, short_multiples, multiples;
};
double claims_seconds(const core::Route& where, const ClaimCounts& counts);

}  // namespace lux::eth::cell
