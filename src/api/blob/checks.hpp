// KZG's check, e(left, G2) = e(right, [tau^power] G2): for each item, or once for a weighted sum of items.
#pragma once

#include "api/blob/encodings.hpp"

namespace lux::eth {

// A fresh 128-bit weight for each item, and 0 for one that is not `included`. A lone item's is 1.
std::vector<Scalar> random_weights(const Flags& included);

// The sum of scalars[i] points[i], for plain scalars and dense LUX_POINTS_XY in host or device memory.
G1 weighted_sum(const core::Steps& steps, const LuxBuffer& scalars, const LuxBuffer& points);
// The same in G2.
G2 weighted_g2_sum(const core::Steps& steps, const LuxBuffer& scalars, const LuxBuffer& points);

// Whether e(a1, a2) = e(b1, b2). The points lie in the subgroups, here and below. One check is serial, so the
// host does it.
bool pairings_match(const G1& a1, const G2& a2, const G1& b1, const G2& b2);

bool sides_match(const LuxEthSetup& setup, size_t power, const G1& left, const G1& right);

// A verdict for each pair of points.
Flags sides_match(const core::Steps& steps, const LuxEthSetup& setup, size_t power, std::span<const G1> lefts,
                  std::span<const G1> rights);

// Expected times of those two, in seconds.
double one_match_seconds();
double matches_seconds(const core::Route& where, size_t count);

}  // namespace lux::eth
