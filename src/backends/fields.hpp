// The prime behind each LuxField, and the shape of a LuxTransform.
#pragma once

#include <lux/gpu/plugin/polynomial.h>

#include "backends/ntt_passes.hpp"
#include "backends/unaligned.hpp"
#include "common/error.hpp"

namespace lux {

// body(Prime{}).
template <class Body>
decltype(auto) with_prime(LuxField field, const Body& body) {
  switch (field) {
    case LUX_FIELD_BLS12_381_FR: return body(math::Bls12381::Scalar{});
    case LUX_FIELD_BN254_FR: return body(math::Bn254::Scalar{});
  }
  fail(LUX_ERROR_INVALID_ARGUMENT, "field ", field, " is not a LuxField");
}

template <class Prime>
using HostField = math::MontgomeryField<Prime, uint64_t>;

inline NttShape shape_of(const LuxTransform& transform) {
  const bool coset = with_prime(transform.field, [&]<class Prime>(Prime) {
    using F = HostField<Prime>;
    return load<F>(transform.shift).limbs != F::template constant<math::kOne>().limbs;
  });
  return {transform.bits, transform.inverse, coset, transform.reversed_input, transform.reversed_output};
}

}  // namespace lux
