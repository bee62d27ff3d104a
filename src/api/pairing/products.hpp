// Products of pairings, as a step of other calls.
#pragma once

#include <lux/gpu/plugin/pairing.h>

#include "api/steps.hpp"
#include "core/runs.hpp"

namespace lux::core {

// Refuses a curve that has no pairing.
void check_pairing_curve(LuxCurve curve);

constexpr LuxGroup g1_of(LuxCurve curve) { return static_cast<LuxGroup>(curve); }
constexpr LuxGroup g2_of(LuxCurve curve) {
  return curve == LUX_CURVE_BN254 ? LUX_GROUP_BN254_G2 : LUX_GROUP_BLS12_381_G2;
}

// A byte for each run of `pairs`: whether its product is 1. The points are as in LuxPairingTask, and are not
// checked again; there may be any number of them. It waits.
std::vector<uint8_t> products_are_one(const Steps& steps, LuxCurve curve, const LuxBuffer& g1,
                                      const LuxBuffer& g2, const Runs& pairs);

}  // namespace lux::core
