#include "api/pairing/products.hpp"

#include "api/pairing/pieces.hpp"

namespace lux::core {

void check_pairing_curve(LuxCurve curve) {
  require(curve == LUX_CURVE_BLS12_381 || curve == LUX_CURVE_BN254, "curve ", curve,
          " is neither LUX_CURVE_BLS12_381 nor LUX_CURVE_BN254");
}

std::vector<uint8_t> products_are_one(const Steps& steps, LuxCurve curve, const LuxBuffer& g1,
                                      const LuxBuffer& g2, const Runs& pairs) {
  std::vector<uint8_t> verdicts(pairs.count);
  for (PairingPieces piece(steps, curve, pairs); piece.next();) {
    const auto part = [&](LuxGroup group, const LuxBuffer& all) {
      return some_points(group, dense_points(group, all), piece.first_pair(), piece.pair_count()).data;
    };
    piece.multiply(part(g1_of(curve), g1), part(g2_of(curve), g2), nullptr, &verdicts[piece.first_product()]);
  }
  return verdicts;
}

}  // namespace lux::core
