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
  if (claims.count() == 0) return {};
  std::vector<G1> terms = multiples(steps, setup.monomial[0], claims);
  const std::span<G1> lefts = std::span(terms).first(claims.count());
  add_to(steps, lefts, std::span(terms).last(claims.count()));
  add_to(steps, lefts, claims.commitments);
  Flags verdicts = sides_match(steps, setup, 1, lefts, claims.proofs);
  for (size_t i = 0; i < verdicts.size(); ++i) verdicts[i] &= claims.well_formed[i];
  return verdicts;
}

double apart_seconds(const Route& where, size_t count) {
  if (count == 0) return 0;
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

EachPlan::EachPlan(const Route& where, size_t count, double reading)
    : apart(count), seconds(reading + apart_seconds(where, count)) {
  // Short of 3, for the estimates' error. The shares are whole vectors.
  constexpr double kMostSlowdown = 2.5;
  constexpr size_t kShares = 32, kLanes = 8;
  const double all_apart = seconds - reading, pairing = one_match_seconds(),
               each_together = (together_seconds(where, count) - pairing) / static_cast<double>(count);
  for (size_t first = 0; first < count; first += round_up(divide_up(count, kShares), kLanes)) {
    const double common = reading + pairing + each_together * static_cast<double>(count - first),
                 good = common + apart_seconds(where, first);
    if (good >= seconds) break;
    if (common + all_apart > kMostSlowdown * good) continue;
    apart = first;
    seconds = good;
    break;
  }
}

Flags hold_each(const Steps& steps, const LuxEthSetup& setup, const Claims& claims, const EachPlan& plan) {
  const Claims rest = claims.part(plan.apart, claims.count() - plan.apart);
  // One step is sooner done than two, so the weighted check comes first.
  const bool settled = rest.count() != 0 && hold_together(steps, setup, rest);
  Flags verdicts = hold_apart(steps, setup, settled ? claims.part(0, plan.apart) : claims);
  if (settled) verdicts.insert(verdicts.end(), rest.well_formed.begin(), rest.well_formed.end());
  return verdicts;
}

}  // namespace lux::eth
