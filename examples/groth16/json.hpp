#pragma once

#include <string>

#include "groth16.hpp"

namespace groth16 {

// Points are hex, in the encoding of EIP-196 and EIP-197, which Ethereum's precompiles take. An input is 32
// big-endian bytes.
std::string to_json(LuxGPU* gpu, const VerifyingKey& key, std::span<const Fr> inputs,
                    std::span<const Proof> proofs);

}  // namespace groth16
