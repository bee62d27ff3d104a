// The roots of unity of the scalar fields.
#pragma once

#include <bit>

#include "math/curve/bls12_381.hpp"
#include "math/curve/bn254.hpp"
#include "math/field/montgomery.hpp"

namespace lux::math {

// Generates the multiplicative group.
template <class Prime>
inline constexpr Constant kFieldGenerator = Prime::kGenerator;
template <>
inline constexpr Constant kFieldGenerator<Bn254::Scalar> = 5;
template <>
inline constexpr Constant kFieldGenerator<Bls12381::Scalar> = 7;

// The modulus is an odd number times 2 to this, plus 1.
template <class Prime>
inline constexpr uint32_t kTwoAdicity = std::countr_zero((Prime::kModulus - 1).template digits<1>(64)[0]);

template <class F>
LUX_FORMULA F power_var(F base, uint64_t exponent) {
  F result = F::template constant<kOne>();
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = result * base;
    if (exponent > 1) base = square(base);
  }
  return result;
}

// base^(2^times).
template <class F>
LUX_FORMULA F squared(F base, uint32_t times) {
  LUX_NO_UNROLL
  for (uint32_t i = 0; i < times; ++i) base = square(base);
  return base;
}

// The generator's power of order 2^bits.
template <class F>
F root_of_unity(uint32_t bits) {
  using Prime = typename F::Prime;
  const F generator = F::template constant<kFieldGenerator<Prime>>();
  F root = generator;
  for (size_t bit = Prime::kModulus.bit_length() - 1; bit-- > bits;) {
    root = square(root);
    if (bit > 0 && Prime::kModulus.bit(bit)) root = root * generator;
  }
  return root;
}

}  // namespace lux::math
