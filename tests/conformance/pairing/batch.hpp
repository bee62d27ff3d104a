// Products of pairings whose discrete logarithms are known.
#pragma once

#include <lux/gpu/pairing/products.h>

#include "../curve/samples.hpp"

namespace lux::test {

inline constexpr LuxCurve kPairingCurves[] = {LUX_CURVE_BLS12_381, LUX_CURVE_BN254};

// The points are LUX_POINTS_XY.
class PairingBatch {
 public:
  explicit PairingBatch(LuxCurve on);

  // These add to the open product. The pair is (a G1, b G2).
  void add(const Number& a, const Number& b);
  // Drawn from a few points, among them the generators, their negatives and infinity.
  void add_random(Random& random, size_t pairs);
  void add_infinities(size_t pairs);
  // The pair that makes the product 1.
  void add_inverse() { add(0 - open_log_, 1); }
  void end_product();

  // `products` of them: these, again and again.
  PairingBatch repeated(size_t products) const;
  // Writes `point` over that of `pair` in `group`.
  void replace(const Group& group, size_t pair, const Bytes& point);

  size_t count() const { return logs.size(); }
  size_t value_bytes() const { return 12 * group1.coordinate_bytes(); }
  Bytes one() const;
  Bytes expected_verdicts() const;
  // For BLS12-381.
  Bytes blst_values() const;

  LuxCurve curve;
  const Group &group1, &group2;
  Bytes g1, g2;
  std::vector<uint64_t> offsets{0};
  std::vector<Number> logs;  // of each product, to the base e(G1, G2)

 private:
  Number open_log_;
};

}  // namespace lux::test
