// Transactions for the tests. Everything here is hex, with no 0x unless it is a whole line.
#pragma once

#include "support/process.hpp"

namespace lux::test {

// From examples/, signed by eth-account. It starts with legacy without and with EIP-155, then types 1 to 4.
struct Sample {
  Lines transactions, senders;
};
const Sample& sample();

std::string repeated(const std::string& text, size_t times);

// RLP. A list's items are already encoded.
std::string rlp_string(const std::string& bytes);
std::string rlp_list(const Lines& items);

// A string of `size` non-zero bytes.
inline std::string rlp_filler(size_t size) { return rlp_string(repeated("11", size)); }

// The items that follow a blob transaction in its network form: EIP-7594's with cell proofs, else EIP-4844's.
Lines blob_sidecar(size_t blobs, bool cell_proofs);

}  // namespace lux::test
