#include "backends/cpu/polynomial/polynomial.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {

extern constinit const LuxPolynomialOps polynomial_ops{
    .size = sizeof(LuxPolynomialOps),
    .plan_ntt = entry<plan_ntt>,
    .fill_ntt = entry<fill_ntt>,
    .ntt = entry<ntt>,
    .map = entry<map_field>,
    .divide = entry<divide_polynomial>,
    .vector_seconds = vector_seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
