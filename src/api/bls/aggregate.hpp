// Sums of signatures.
#pragma once

#include "api/bls/points.hpp"

namespace lux::core::bls {

// As lux_bls_aggregate_signatures(). Gives the lowest index of a bad signature, or SIZE_MAX.
size_t sum_signatures(const Steps& steps, const LuxPoints& signatures, const Runs& runs, const LuxPoints& out,
                      const LuxBuffer& verdicts);

double sum_signatures_seconds(const Route& where, const LuxPoints& signatures, const Runs& runs);

}  // namespace lux::core::bls
