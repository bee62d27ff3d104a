#include "api/blob/checks.hpp"

#include "api/pairing/products.hpp"
#include "math/curve/bls12_381.hpp"
#include "math/curve/generator.hpp"
#include "os/os.hpp"

namespace lux::eth {
namespace {

using namespace core;

constexpr LuxCurve kCurve = LUX_CURVE_BLS12_381;

G2 negated(const G2& point) {
  return std::bit_cast<G2>(
      opposite(std::bit_cast<math::Affine<math::StoredField<math::Bls12381G2, uint64_t>>>(point)));
}

// Whether e(lefts[i], a) = e(rights[i], b).
Flags match_each(const Steps& steps, std::span<const G1> lefts, const G2& a, std::span<const G1> rights,
                 const G2& b) {
  constexpr size_t kPiece = size_t{1} << 16;
  const size_t step = std::min(lefts.size(), kPiece);
  const Temporary g2 = steps.upload(host_array(std::vector<std::array<G2, 2>>(step, {a, negated(b)})));
  Flags verdicts(lefts.size());
  std::vector<std::array<G1, 2>> pairs;
  for (size_t first = 0; first < lefts.size(); first += step) {
    pairs.resize(std::min(step, lefts.size() - first));
    for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = {lefts[first + i], rights[first + i]};
    const Temporary g1 = steps.upload(host_array(pairs));
    std::ranges::copy(products_are_one(steps, kCurve, g1.buffer(), g2.buffer(), {pairs.size(), 2}),
                      &verdicts[first]);
  }
  return verdicts;
}

template <class Point>
Point sum_in(LuxGroup group, const Steps& steps, const LuxBuffer& scalars, const LuxBuffer& points) {
  // A normalised LUX_POINTS_JACOBIAN starts with its LUX_POINTS_XY.
  std::array<Point, 2> result{};
  if (scalars.size == 0) return result[0];
  check(steps.table.msm->msm(steps.handle(), group, {scalars, LUX_SCALARS_PLAIN}, dense_points(group, points),
                             scalars.size / sizeof(Scalar),
                             slice(host_array(result), 0, point_bytes(group, LUX_POINTS_JACOBIAN))));
  return result[0];
}

}  // namespace

std::vector<Scalar> random_weights(const Flags& included) {
  const bool alone = std::ranges::count(included, 1) == 1;
  std::vector<std::array<uint64_t, 2>> random(included.size(), {1, 0});
  if (!alone) os::fill_random(random.data(), host_array(random).size);
  std::vector<Scalar> weights(included.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    if (included[i] != 0) weights[i] = {random[i][0], random[i][1], 0, 0};
  }
  return weights;
}

G1 weighted_sum(const Steps& steps, const LuxBuffer& scalars, const LuxBuffer& points) {
  return sum_in<G1>(kG1, steps, scalars, points);
}

G2 weighted_g2_sum(const Steps& steps, const LuxBuffer& scalars, const LuxBuffer& points) {
  return sum_in<G2>(kG2, steps, scalars, points);
}

bool pairings_match(const G1& a1, const G2& a2, const G1& b1, const G2& b2) {
  return match_each(host_steps(), {&a1, 1}, a2, {&b1, 1}, b2)[0] != 0;
}

bool sides_match(const LuxEthSetup& setup, size_t power, const G1& left, const G1& right) {
  return pairings_match(left, setup.g2[0], right, setup.g2[power]);
}

Flags sides_match(const Steps& steps, const LuxEthSetup& setup, size_t power, std::span<const G1> lefts,
                  std::span<const G1> rights) {
  return match_each(steps, lefts, setup.g2[0], rights, setup.g2[power]);
}

double one_match_seconds() { return matches_seconds(host_steps(), 1); }

double matches_seconds(const Route& where, size_t count) {
  return where.table.pairing->seconds(where.handle(), kCurve, 2 * count, count);
}

}  // namespace lux::eth
