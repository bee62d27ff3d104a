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
  Claims part(size_t first, size_t size) const {
    const auto cut = [&](const auto& all) { return all.subspan(first, size); };
    return {cut(well_formed), cut(commitments), cut(proofs), cut(zs), cut(ys)};
  }
};

// Whether all the well-formed ones hold, by one weighted check.
bool hold_together(const core::Steps& steps, const LuxEthSetup& setup, const Claims& claims);
double together_seconds(const core::Route& where, size_t count);

// How to give each claim its verdict. Once a weighted check has failed, nothing short of a pairing for each
// claim finds the bad ones in the worst case, and that can cost many times the check. So the first claims get
// their own pairings at once: as few as keep any batch within three times the time of a good one.
struct EachPlan {
  // `reading` is the expected time of what comes before, for a good batch as for a bad one.
  EachPlan(const core::Route& where, size_t count, double reading);

  size_t apart;    // the rest are tried together
  double seconds;  // of a good batch, with the reading
};

Flags hold_each(const core::Steps& steps, const LuxEthSetup& setup, const Claims& claims,
                const EachPlan& plan);

}  // namespace lux::eth
