// Signed Ethereum transactions: legacy, and types 1 to 4.
#pragma once

#include <lux/gpu.h>

#include "recover/rlp.hpp"

namespace lux::cli {

// Sets r, s and v of `signature`, and appends the bytes that were signed to `messages`. If the encoding is
// malformed it throws Invalid, and appends nothing.
void parse_transaction(rlp::Bytes raw, LuxEcrecoverInput& signature, std::vector<uint8_t>& messages);

// Why recovery with LUX_ECRECOVER_LOW_S refused a signature from parse_transaction().
Invalid why_unrecoverable(const LuxEcrecoverInput& signature);

}  // namespace lux::cli
