// The exercise of field_cases.hpp, for every prime. Include it before any of src/math.
#pragma once

#include "math/portability.hpp"

// With forced inlining and unrolling, these many Fields take minutes to compile.
#undef LUX_INLINE_LAMBDA
#define LUX_INLINE_LAMBDA
#undef LUX_UNROLL
#define LUX_UNROLL

#include "math/curve/bls12_381.hpp"
#include "math/curve/bn254.hpp"
#include "math/curve/ed25519.hpp"
#include "math/curve/secp256k1.hpp"
#include "math/field/montgomery.hpp"
#include "support/field_cases.hpp"

namespace lux::test {

using Primes = testing::Types<math::Bn254::Base, math::Bn254::Scalar, math::Bls12381::Base,
                              math::Bls12381::Scalar, math::Secp256k1::Base, math::Ed25519::Base>;

inline constexpr int kRandomPairs = 200;

template <class F>
void exercise() {
  using Integer = typename F::Integer;
  const Number p = number_of(F::Prime::kModulus);
  for (const auto& [a, b] : field_operands(p, kRandomPairs)) {
    const auto x = a.template limbs<Integer>(), y = b.template limbs<Integer>();
    expect_field_results(p, a, b, field_results<F>(x, y));
    expect_montgomery_results(p, a, b, montgomery_results<F>(x, y));
    if (testing::Test::HasFatalFailure()) return;
  }
}

}  // namespace lux::test
