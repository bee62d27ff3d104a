// A LuxPairingTask's data, for all backends.
#pragma once

#include <lux/gpu/plugin/pairing.h>

#include "backends/point_layout.hpp"
#include "math/pairing/curves.hpp"

namespace lux {

// body(Pairing{}).
template <class Body>
decltype(auto) with_pairing(LuxCurve curve, const Body& body) {
  return curve == LUX_CURVE_BN254 ? body(math::Bn254Pairing{}) : body(math::Bls12381Pairing{});
}

// Whether a LUX_POINTS_XY point stands for a bad one. No coordinate ends in that byte.
template <class Point>
LUX_INLINE bool is_marked_bad(const Point& point) {
  return reinterpret_cast<const uint8_t*>(&point)[sizeof point - 1] == 0xFF;
}

// A GPU thread's point of a task: infinity if it is bad or not `present`.
template <class Curve>
LUX_INLINE StoredPoint<Curve, uint32_t> point_at(const uint8_t* points, uint32_t index, bool present) {
  using Point = StoredPoint<Curve, uint32_t>;
  const Point point = present ? load_aligned<Point>(points + size_t{index} * sizeof(Point)) : Point{};
  return is_marked_bad(point) ? Point{} : point;
}

// Rough costs in products of coordinates, by which a backend estimates its time.
struct PairingCosts {
  double lines, times_lines, squarings, final_exponent;
  double product_size;  // against BLS12-381's

  static constexpr PairingCosts of(LuxCurve curve) {
    return curve == LUX_CURVE_BN254 ? PairingCosts{2700, 3200, 2300, 8200, 0.5}
                                    : PairingCosts{1700, 2450, 2250, 7600, 1};
  }
};

}  // namespace lux
