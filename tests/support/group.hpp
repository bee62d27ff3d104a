// The six groups in affine coordinates over OpenSSL's integers: a reference that shares nothing with
// src/math. An addition takes some tens of microseconds.
#pragma once

#include <lux/gpu/zk/types.h>

#include <string>
#include <vector>

#include "support/number.hpp"

namespace lux::test {

inline constexpr LuxGroup kGroups[] = {LUX_GROUP_BLS12_381_G1, LUX_GROUP_BN254_G1,     LUX_GROUP_SECP256K1,
                                       LUX_GROUP_ED25519,      LUX_GROUP_BLS12_381_G2, LUX_GROUP_BN254_G2};

// c0 + c1 u with u^2 = -1, both below the prime and not in Montgomery form. In a prime field c1 is 0.
struct Coordinate {
  Number c0{}, c1{};
  bool operator==(const Coordinate&) const = default;
};

// Infinity is (0, 0). Ed25519's points are in Edwards form, where the identity is (0, 1).
struct Point {
  Coordinate x, y;
  bool operator==(const Point&) const = default;
};

class Group {
 public:
  static const Group& of(LuxGroup id);

  LuxGroup id;
  std::string name;  // as in contract/curves.json
  Number prime, order;
  size_t degree;
  Coordinate b;  // of y^2 = x^3 + b; for Ed25519, d
  Point generator;

  bool is_edwards() const { return id == LUX_GROUP_ED25519; }
  bool has_prime_order() const { return id == LUX_GROUP_BN254_G1 || id == LUX_GROUP_SECP256K1; }
  size_t coordinate_bytes() const { return degree * (prime.bit_length() > 256 ? 48 : 32); }

  Point identity() const { return {{}, {is_edwards() ? 1U : 0U}}; }
  Point negate(const Point& p) const;
  Point add(const Point& p, const Point& q) const;
  // `k` counts as the integer that it is, and may be negative.
  Point times(const Number& k, const Point& p) const;
  // Some six times faster.
  Point times_generator(const Number& k) const;
  // Of the whole curve: where there is a cofactor, it lies outside the subgroup.
  Point random_point(Random& random) const;

  // As the C API holds them, in Montgomery form.
  Bytes bytes(const Coordinate& value) const;
  // LUX_POINTS_AFFINE, LUX_POINTS_XY, or LUX_POINTS_JACOBIAN in normal form. Ed25519 has its encoding alone.
  Bytes bytes(const Point& p, LuxPointFormat format) const;
  // With this Z, which is not 0; infinity is (z^2, z^3, 0).
  Bytes jacobian_bytes(const Point& p, const Coordinate& z) const;

  // Set by of(): multiples[15 i + d - 1] is d 16^i times the generator.
  std::vector<Point> multiples{};
};

}  // namespace lux::test
