// The statement: "I know a key under which a MiMC-like cipher takes this plaintext to this ciphertext."
//
// Round i takes x to (x + key + c[i])^5, in three constraints. The cipher runs until the constraints are used
// up, which may be inside a round.
#pragma once

#include "r1cs.hpp"

namespace groth16 {

// One for each public wire, and one of the cipher.
inline constexpr size_t kFewestConstraints = 4;

R1cs cipher_circuit(size_t constraints);
// Wire 1 is the plaintext, and wire 2 the ciphertext.
std::vector<Fr> cipher_witness(const R1cs& circuit, const Fr& key, const Fr& plaintext);

}  // namespace groth16
