// A proof W that the commitment C has the value y at z holds if e(C + z W - y G1, -G2) e(W, [tau]G2) = 1.
#include <array>
#include <cstring>

#include "api/kzg/checks.hpp"
#include "math/curve/bls12_381.hpp"
#include "math/curve/bn254.hpp"
#include "math/curve/generator.hpp"

using namespace lux;
using namespace lux::core;

namespace {

using Scalar = std::array<uint64_t, 4>;

Scalar checked_scalar(const void* bytes, const char* name) {
  require(bytes != nullptr, name, " is NULL");
  Scalar scalar;
  std::memcpy(scalar.data(), bytes, sizeof scalar);
  return scalar;
}

template <class Curve>
bool is_below_order(const Scalar& scalar) {
  constexpr Scalar kOrder = Curve::Scalar::kModulus.template digits<4>(64);
  return std::lexicographical_compare(scalar.rbegin(), scalar.rend(), kOrder.rbegin(), kOrder.rend());
}

// Its bytes are LUX_POINTS_XY.
template <class Curve>
using Point = math::Affine<math::StoredField<Curve, uint64_t>>;

struct Claim {
  LuxCurve curve;
  LuxPoints commitment, proof, tau;
  Scalar z, y;

  double seconds(const Route& where) const {
    return Steps::convert_seconds(where, LUX_STEP_SUBGROUP, g1_of(curve), proof, 2) +
           Steps::convert_seconds(where, LUX_STEP_SUBGROUP, g2_of(curve), tau, 1) +
           where.table.msm->msm_seconds(where.handle(), g1_of(curve), 3) +
           where.table.pairing->seconds(where.handle(), curve, 2, 1);
  }
};

template <class G1, class G2>
bool holds(const Steps& steps, const Claim& claim) {
  const LuxGroup group1 = g1_of(claim.curve), group2 = g2_of(claim.curve);
  std::array<Point<G2>, 2> right{opposite(math::generator<G2>())};
  const LuxPoints tau = some_points(group2, dense_points(group2, host_array(right)), 1, 1);
  require(good_points(steps, LUX_STEP_GENERATOR, group2, claim.tau, 1, tau)[0] != 0,
          "srs_g2 is infinity, or is not a point of the subgroup");
  if (!is_below_order<G1>(claim.z) || !is_below_order<G1>(claim.y)) return false;

  std::array<std::array<math::StoredField<G1, uint64_t>, 3>, 2> jacobian;
  std::memcpy(jacobian[0].data(), claim.commitment.data.data, sizeof jacobian[0]);
  std::memcpy(jacobian[1].data(), claim.proof.data.data, sizeof jacobian[1]);
  std::array<Point<G1>, 3> terms{{{}, {}, opposite(math::generator<G1>())}};
  const LuxPoints points = dense_points(group1, host_array(terms));
  const std::vector<uint8_t> good = good_points(
      steps, LUX_STEP_SUBGROUP, group1, dense_points(group1, host_array(jacobian), LUX_POINTS_JACOBIAN), 2,
      some_points(group1, points, 0, 2));
  if (good[0] == 0 || good[1] == 0) return false;

  const std::array scalars{Scalar{1}, claim.z, claim.y};
  auto& sum = jacobian[0];  // normalised, so its X and Y are its affine form
  check(steps.table.msm->msm(steps.handle(), group1, {host_array(scalars), LUX_SCALARS_PLAIN}, points, 3,
                             host_array(sum)));
  const std::array left{Point<G1>{sum[0], sum[1]}, terms[1]};
  const Temporary g1 = steps.upload(host_array(left)), g2 = steps.upload(host_array(right));
  return products_are_one(steps, claim.curve, g1.buffer(), g2.buffer(), {1, 2})[0] != 0;
}

}  // namespace

LuxError lux_kzg_verify(LuxGPU* gpu, const void* commitment, const void* proof, const void* point,
                        const void* value, const void* srs_g2, bool* result, LuxCurve curve) {
  bool verdict = false;
  const LuxError status = guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, nullptr);
    check_pairing_curve(curve);
    const Claim claim{curve,
                      checked_array(queue, g1_of(curve), commitment, LUX_POINTS_JACOBIAN, 1, "commitment"),
                      checked_array(queue, g1_of(curve), proof, LUX_POINTS_JACOBIAN, 1, "proof"),
                      checked_array(queue, g2_of(curve), srs_g2, LUX_POINTS_AFFINE, 1, "srs_g2"),
                      checked_scalar(point, "point"),
                      checked_scalar(value, "value")};
    not_null(result, "result");
    const Steps steps(
        route(gpu, nullptr, LUX_OP_PAIRING, {}, [&](const Route& where) { return claim.seconds(where); }),
        {LUX_OP_CURVE, LUX_OP_MSM});
    verdict = curve == LUX_CURVE_BN254 ? holds<math::Bn254G1, math::Bn254G2>(steps, claim)
                                       : holds<math::Bls12381G1, math::Bls12381G2>(steps, claim);
  });
  if (result != nullptr) *result = verdict;
  return status;
}
