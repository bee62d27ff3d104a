// The constants of exp and log in float32.
#pragma once

#include <numbers>

namespace lux::math {

// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
inline constexpr float kLn2High = 0x1.62e4p-1F, kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);

// The minimax polynomials p for which x + x^2 p(x) is near these functions, highest power first:
// e^x - 1 for |x| <= ln 2 / 2, to a relative error of 1.4e-8,
inline constexpr float kExpm1[] = {0.00138825178F, 0.00836653821F, 0.0416672006F, 0.166665435F, 0.49999997F};
// and ln(1 + x) for sqrt(1/2) <= 1 + x <= sqrt(2), to 3e-8.
inline constexpr float kLog1p[] = {0.087348409F, -0.143075213F, 0.149179742F, -0.165705085F,
                                   0.199620724F, -0.250017554F, 0.333339512F, -0.499999911F};

}  // namespace lux::math
