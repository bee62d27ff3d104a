// Claims that a committed polynomial has the value y at z, and their verification. Each holds if
// e(commitment + z proof - y G1, G2) = e(proof, [tau] G2).
#pragma once

#include "api/blob/checks.hpp"

namespace lux::eth {

struct Claims {
  Flags well_formed;
  std::vector<G1> points;      // the commitments, and then the proofs
  std::vector<Scalar> zs, ys;  // below r

  size_t count() const { return well_formed.size(); }
  std::span<const G1> commitments() const { return std::span(points).first(count()); }
  std::span<const G1> proofs() const { return std::span(points).last(count()); }
};

// Whether all the well-formed ones hold, by one weighted check.
bool hold_together(const core::Steps& steps, const LuxEthSetup& setup, const Claims& claims);
double together_seconds(const core::Route& where, size_t count);

// A verdict for each, by its own check.
Flags hold_apart(const core::Steps& steps, const LuxEthSetup& setup, const Claims& claims);
double apart_seconds(const core::Route& where, size_t count);

}  // namespace lux::eth
