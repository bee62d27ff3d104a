#pragma once

#include "../pairing/batch.hpp"
#include "support/target.hpp"

namespace lux::test {

// The arguments of lux_kzg_verify().
struct Opening {
  Bytes commitment, proof, point, value, srs_g2;
};

// A setup whose tau is known, so that every answer is a multiple of the generator.
struct KnownSetup {
  static constexpr size_t kPowers = 70;
  static const KnownSetup& of(LuxCurve curve);

  Number evaluate(const std::vector<Number>& coefficients, const Number& x) const;
  // The Jacobian point `log` G1.
  Bytes multiple(const Number& log) const;
  Opening opening(const std::vector<Number>& coefficients, const Number& z) const;

  const Group &group1, &group2;
  Number tau;
  Bytes srs, srs_g2;
};

Bytes scalars_bytes(const std::vector<Number>& scalars);

// A failed call fails the test.
class Kzg : public OnTarget {
 protected:
  Bytes commit(LuxCurve curve, const Bytes& coefficients, const Bytes& srs);
  Bytes open(LuxCurve curve, const Bytes& coefficients, const Bytes& srs, const Bytes& point);
  bool verify(LuxCurve curve, const Opening& opening);
};

}  // namespace lux::test
