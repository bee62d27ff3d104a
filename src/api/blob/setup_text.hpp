// c-kzg's trusted_setup.txt: the counts of G1 and G2 points, and then g1_lagrange, g2_monomial and
// g1_monomial in hexadecimal, with white space between them all.
#pragma once

#include <string_view>

#include "api/blob/setup_points.hpp"

namespace lux::eth {

SetupArrays parse_setup(std::string_view text);

}  // namespace lux::eth
