// A verdict for each run of cells.
#pragma once

#include "api/cell/claims.hpp"
#include "core/runs.hpp"

namespace lux::eth::cell {

Flags verify_runs(const core::Steps& steps, const LuxEthSetup& setup, const Verifier& verifier,
                  const CellArrays& arrays, const core::Runs& runs);

// The expected time of that on host memory, if all are valid.
double verify_seconds(const core::Route& where, const core::Runs& runs);

}  // namespace lux::eth::cell
