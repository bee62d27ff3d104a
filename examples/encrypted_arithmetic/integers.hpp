// Circuits for 32-bit integers. Their results have clear carry bits and fresh noise, as their operands do.
#pragma once

#include "circuit.hpp"

using Integer = std::array<Sum, kBlocks>;

Integer add(Circuit& circuit, const Integer& a, const Integer& b);
Integer multiply(Circuit& circuit, const Integer& a, const Integer& b);
// The Order of a to b.
Sum compare(Circuit& circuit, const Integer& a, const Integer& b);
