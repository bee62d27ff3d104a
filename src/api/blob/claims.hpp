// Claims that a committed polynomial has the value y at z, and their verification. Each holds if
// e(commitment + z proof - y G1, G2) = e(proof, [tau] G2).
#pragma once

#include "api/blob/checks.hpp"

namespace lux::eth {

struct Claims {
  std::span<const uint8_t> well_formed;
  std::span<const G1> commitments, proofs;
  std::span<const Scalar> zs, ys;  // below r

  size_t count() const { return well_formed.size(); }
};

// Whether all the well-formed ones hold, by one weighted check.
bool hold_together(const core::Steps& steps, const LuxEthSetup& setup, const Claims& claims);
double together_seconds(const core::Route& where, size_t count);

// A verdict for each claim. They are tried together first, if that is the faster way for true ones.
Flags hold_each(const core::Steps& steps, const LuxEthSetup& setup, const Claims& claims);
double each_seconds(const core::Route& where, size_t count);

}  // namespace lux::eth
