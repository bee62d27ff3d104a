#include "api/blob/claims.hpp"

#include "backends/blob_layout.hpp"
#include "common/host.hpp"

namespace lux::eth {
namespace {

using namespace core;
using F = blob::Field<uint64_t>;

LuxPoints on_host(std::span<const G1> points) { return dense_points(kG1, host_array(points)); }

double seconds_of(const Route& where, LuxPointStep step, size_t count) {
  const LuxPoints points = dense_points(kG1, {});
  const LuxPointTask task{step, kG1, count, points, points, {}, points, {}};
  return where.table.curve->seconds(where.handle(), &task);
}

// Of the multiples of the proofs and of G1. Until G1 pays for a table, one step does both sooner.
struct MultipleCosts {
  double joined, separate;

  MultipleCosts(const Route& where, size_t count)
      : joined(seconds_of(where, LUX_STEP_MUL, 2 * count)),
        separate(seconds_of(where, LUX_STEP_MUL, count) + seconds_of(where, LUX_STEP_MUL_FIXED, count)) {}
};

// Each z proof, and then each -y G1.
std::vector<G1> multiples(const Steps& steps, const G1& generator, const Claims& claims) {
  const size_t count = claims.count();
  std::vector<G1> points(2 * count, generator);
  std::ranges::copy(claims.proofs, points.begin());
  std::vector<Scalar> scalars(claims.zs.begin(), claims.zs.end());
  for (const Scalar& y : claims.ys) scalars.push_back((-F{y}).limbs);

  const auto multiply = [&](LuxPointStep step, size_t first, size_t size) {
    const LuxPoints out = on_host(std::span(points).subspan(first, size));
    const LuxScalars factors{host_array(std::span(scalars).subspan(first, size)), LUX_SCALARS_PLAIN};
    const LuxPointTask task{step, kG1,     size, step == LUX_STEP_MUL ? out : on_host({&generator, 1}),
                            {},   factors, out,  {}};
    check(steps.table.curve->run(steps.handle(), &task));
  };
  if (const MultipleCosts costs(steps, count); costs.joined <= costs.separate) {
    multiply(LUX_STEP_MUL, 0, 2 * count);
  } else {
    multiply(LUX_STEP_MUL, 0, count);
    multiply(LUX_STEP_MUL_FIXED, count, count);
  }
  return points;
}

void add_to(const Steps& steps, std::span<G1> sums, std::span<const G1> addends) {
  const LuxPointTask task{LUX_STEP_ADD,     kG1, sums.size(),   on_host(sums),
                          on_host(addends), {},  on_host(sums), {}};
  check(steps.table.curve->run(steps.handle(), &task));
}

Flags hold_apart(const Steps& steps, const LuxEthSetup& setup, const Claims& claims) {
  std::vector<G1> terms = multiples(steps, setup.monomial[0], claims);
  const std::span<G1> lefts = std::span(terms).first(claims.count());
  add_to(steps, lefts, std::span(terms).last(claims.count()));
  add_to(steps, lefts, claims.commitments);
  Flags verdicts = sides_match(steps, setup, 1, lefts, claims.proofs);
  for (size_t i = 0; i < verdicts.size(); ++i) verdicts[i] &= claims.well_formed[i];
  return verdicts;
}

double apart_seconds(const Route& where, size_t count) {
  const MultipleCosts costs(where, count);
  return std::min(costs.joined, costs.separate) + 2 * seconds_of(where, LUX_STEP_ADD, count) +
         matches_seconds(where, count);
}

}  // namespace

bool hold_together(const Steps& steps, const LuxEthSetup& setup, const Claims& claims) {
  const size_t count = claims.count();
  std::vector<Scalar> scalars = random_weights({claims.well_formed.begin(), claims.well_formed.end()});
  scalars.resize(2 * count + 1);
  F generator_factor{};
  for (size_t i = 0; i < count; ++i) {
    const F weight = F::from_integer(scalars[i]);
    scalars[count + i] = F::times(claims.zs[i], weight);
    generator_factor = generator_factor - F{F::times(claims.ys[i], weight)};
  }
  scalars.back() = generator_factor.limbs;
  std::vector<G1> points(scalars.size(), setup.monomial[0]);
  std::ranges::copy(claims.proofs, std::ranges::copy(claims.commitments, points.begin()).out);

  const G1 left = weighted_sum(steps, host_array(scalars), host_array(points));
  const G1 right = count == 1 ? claims.proofs[0]
                              : weighted_sum(steps, host_array(std::span(scalars).first(count)),
                                             host_array(claims.proofs));
  return sides_match(setup, 1, left, right);
}

double together_seconds(const Route& where, size_t count) {
  const auto sum = [&](size_t terms) { return where.table.msm->msm_seconds(where.handle(), kG1, terms); };
  // A weight has half a scalar's bits.
  return sum(count + count / 2 + 1) + (count > 1 ? sum(count / 2) : 0) + one_match_seconds();
}

Flags hold_each(const Steps& steps, const LuxEthSetup& setup, const Claims& claims) {
  const bool together = together_seconds(steps, claims.count()) < apart_seconds(steps, claims.count());
  if (together && hold_together(steps, setup, claims))
    return {claims.well_formed.begin(), claims.well_formed.end()};
  return hold_apart(steps, setup, claims);
}

double each_seconds(const Route& where, size_t count) {
  return std::min(together_seconds(where, count), apart_seconds(where, count));
}

}  // namespace lux::eth
