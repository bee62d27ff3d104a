// All proofs of an extended blob at once, by Feist and Khovratovich's method in the Lagrange basis.
//
// Let L(x) be the sum of [(tau / x)^n] G1 / 4096 over the n below 4096, which for a blob's own points x is
// the setup's Lagrange point. Let A[k] be the sum of cell k's values times L at their points, a[k] that
// cell's root, and U[k] = 32 A[k] / a[k]. Then
//
//     proof[k] = U[k] + the sum of U[m] / (32 (1 - a[k] / a[m])) over the m in the other half of the cells.
//
// That is 128 sums from a table, and two cyclic convolutions of 64 points.
#pragma once

#include "api/cell/point_table.hpp"
#include "api/cell/scalars.hpp"

namespace lux::eth::cell {

// The values of some extended blobs, as rows of plain scalars in device memory.
struct Extensions {
  LuxBuffer rows;
  size_t count;
  bool halves_apart;  // All first halves come before the second ones.

  size_t row(size_t blob, size_t cell) const {
    constexpr size_t kHalf = kCells / 2;
    return halves_apart ? (cell / kHalf * count + blob) * kHalf + cell % kHalf : blob * kCells + cell;
  }
};

class Prover : public Tables {
 public:
  Prover(const core::Steps& steps, const LuxEthSetup& setup, const Domain& domain);

  // Their polynomials have degrees below 4096. It waits.
  void prove(const core::Steps& steps, const Extensions& blobs, const LuxBuffer& proofs) const;

 private:
  core::Temporary factors_;  // for each cell, what turns its sum from the table into U
  Circuit convolutions_;
  PointTable table_;
};

}  // namespace lux::eth::cell
