// From a blob, or from any half of its cells, to all its cells.
#pragma once

#include "api/blob/encodings.hpp"
#include "api/cell/prover.hpp"

namespace lux::eth::cell {

// Where some blobs' cells and proofs go. Either may be empty, and `prover` is NULL if `proofs` is.
struct CellOutputs {
  LuxBuffer cells, proofs;
  const Prover* prover;

  CellOutputs of(size_t first, size_t count) const {
    const auto part = [&](const LuxBuffer& all, size_t each) {
      return all.size == 0 ? all : slice(all, first * each, count * each);
    };
    return {part(cells, kExtendedBytes), part(proofs, size_t{kCells} * LUX_ETH_G1_BYTES), prover};
  }
};

class Extender : public Tables {
 public:
  explicit Extender(const core::Steps& steps);

  // The blobs are those of the caller's from `first` on.
  void extend(const core::Steps& steps, const LuxBuffer& blobs, size_t first, const CellOutputs& out) const;

 private:
  Transform to_coefficients_, to_second_half_;
};

class Recoverer : public Tables {
 public:
  // A blob's run of the caller's cells.
  struct Given {
    size_t first;
    std::span<const uint64_t> indices;
  };

  explicit Recoverer(const core::Steps& steps);

  // Gives the verdicts. The runs follow each other.
  Flags recover(const core::Steps& steps, const Domain& domain, std::span<const Given> blobs,
                const LuxBuffer& cells, const CellOutputs& out) const;

 private:
  // The coefficients of each blob's polynomial, of which there are 8192.
  core::Temporary polynomials(const core::Steps& steps, const Domain& domain, std::span<const Given> blobs,
                              const LuxBuffer& cells, Flags& good) const;

  Transform to_cells_, from_cells_, to_coset_, from_coset_, to_roots_, to_coset_roots_;
};

}  // namespace lux::eth::cell
