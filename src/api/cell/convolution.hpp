// The cyclic convolution of points with fixed scalars, in a single round of multiples.
#pragma once

#include "api/cell/circuit.hpp"
#include "api/cell/domain.hpp"

namespace lux::eth::cell {

// The terms of y[i], the sum of kernel[(i + j) mod n] x[j], where n is a power of two. For 64 points it takes
// 229 multiples side by side, where two FFTs take 322 in 11 rounds.
std::vector<Terms> convolve(CircuitPlan& plan, const std::vector<Fr>& kernel, const Terms& x);

}  // namespace lux::eth::cell
