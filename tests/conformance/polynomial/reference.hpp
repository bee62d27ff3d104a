// The scalar fields over OpenSSL's integers. An array holds 32-byte integers, which count mod r.
#pragma once

#include <lux/gpu/zk/polynomial.h>

#include "support/number.hpp"

namespace lux::test {

using Scalar = std::array<uint8_t, LUX_SCALAR_BYTES>;
using Array = std::vector<Scalar>;

inline Scalar scalar(const Number& number) { return number.limbs<Scalar>(); }
inline Number number(const Scalar& scalar) { return Number::from_limbs(scalar); }

inline constexpr LuxField kFields[] = {LUX_FIELD_BLS12_381_FR, LUX_FIELD_BN254_FR};
inline constexpr LuxScalarForm kForms[] = {LUX_SCALARS_PLAIN, LUX_SCALARS_MONTGOMERY};

struct Field {
  static const Field& of(LuxField id);

  LuxField id;
  Number r;
  uint32_t most_bits;
  Number top_root;  // of order 2^most_bits

  Number root(uint32_t bits) const;
  Number power(const Number& base, uint64_t exponent) const;
  // Between a value and the integer that stands for it.
  Scalar in_form(const Number& value, LuxScalarForm form) const;
  Number value(const Scalar& stored, LuxScalarForm form) const;

  // Integers at the edges of the limbs and of r's multiples.
  Array edges() const;
  // Any 256-bit integers, with the edges among them.
  Array random(Random& random, size_t count) const;
  Array reduced(Array array) const;

  // By Horner's rule. `quotient` gets that by X - z.
  Scalar evaluate(std::span<const Scalar> coefficients, const Number& z, Array* quotient = nullptr) const;
  // The values at shift root^i, by splitting into even and odd coefficients.
  Array transform(const Array& coefficients, const Number& root, const Number& shift) const;
};

Array in_order(const Array& natural, LuxNttOrder order);
// `pattern` over and over.
Array repeated(const Array& pattern, size_t count);

}  // namespace lux::test
