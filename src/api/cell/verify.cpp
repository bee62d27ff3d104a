// Neighbouring claims are checked together. If such a group fails, its other prefixes are checked too, and a
// claim holds if it leaves the pairings' value as it was. So no batch takes more checks than it has claims.
#include "api/cell/verify.hpp"

#include <lux/gpu/plugin/pairing.h>

#include "common/host.hpp"

namespace lux::eth::cell {

using namespace core;

namespace {

// It bounds the memory. A longer run is cut, and all its parts must hold.
constexpr size_t kMostCells = size_t{1} << 15;

// Of claims.
struct Range {
  size_t begin, end;
};

struct Results {
  std::vector<std::array<uint8_t, LUX_BLS12_381_GT_BYTES>> values;
  Flags hold;
};

// The pairings of each range's sum.
Results check_ranges(const Steps& steps, const LuxEthSetup& setup, const Verifier& verifier,
                     const Claims& claims, std::span<const Range> ranges) {
  if (ranges.empty()) return {};
  const size_t count = ranges.size(), first_commitment = 2 * claims.runs.size();
  RowSums polynomials;
  CircuitPlan plan(first_commitment + count);
  std::vector<G2> g2;
  std::vector<uint32_t> offsets{0};
  for (const auto [begin, end] : ranges) {
    Terms proofs, others;
    for (size_t i = begin; i < end; ++i) {
      polynomials.add(i);
      proofs.push_back(Term::input(2 * i));
      others.push_back(-Term::input(2 * i + 1));
    }
    others.push_back(Term::input(first_commitment + polynomials.close()));
    plan.output(proofs);
    plan.output(others);
    g2.insert(g2.end(), {setup.g2[kCellElements], setup.g2[0]});
    offsets.push_back(offsets.back() + 2);
  }

  const Circuit circuit(steps, plan);
  const Temporary g2_points = steps.upload(host_array(g2)),
                  g1_points = steps.allocate(2 * count * sizeof(G1));
  const Temporary commitments =
      verifier.powers.sums(steps, polynomials.run(steps, claims.polynomials.buffer()).buffer(), count);
  const Temporary sides = circuit.run(steps, {claims.points.buffer(), commitments.buffer()});
  steps.convert(LUX_STEP_KEEP, kG1, dense_points(kG1, sides.buffer(), LUX_POINTS_JACOBIAN), 2 * count,
                dense_points(kG1, g1_points.buffer()), {});
  Results results;
  results.values.resize(count);
  results.hold.resize(count);
  const LuxPairingTask task{LUX_CURVE_BLS12_381, count,   offsets.data(),        g1_points.buffer(),
                            g2_points.buffer(),  nullptr, results.values.data(), results.hold.data()};
  check(steps.table.pairing->products(steps.handle(), &task));
  return results;
}

double checks_seconds(const Route& where, size_t count) {
  if (count == 0) return 0;
  return where.table.cell->table_seconds(where.handle(), count) +
         where.table.pairing->seconds(where.handle(), LUX_CURVE_BLS12_381, 2 * count, count);
}

// The fewest claims to a group that are about the fastest if all hold.
size_t group_size(const Route& where, size_t claims, double making_them) {
  constexpr size_t kLargest = 32;  // The prefixes' sums grow as its square.
  size_t best = 1;
  double least = making_them + checks_seconds(where, claims);
  for (size_t size = 2; size <= std::min(claims, kLargest); ++size) {
    const size_t groups = divide_up(claims, size);
    const double good = making_them + checks_seconds(where, groups);
    if (good >= 0.98 * least) continue;
    best = size;
    least = good;
  }
  return best;
}

// Whether each holds.
Flags check_claims(const Steps& steps, const LuxEthSetup& setup, const Verifier& verifier,
                   const Claims& claims) {
  const size_t count = claims.runs.size(), size = group_size(steps, count, claims.seconds);
  std::vector<Range> groups, prefixes;
  for (size_t i = 0; i < count; i += size) groups.push_back({i, std::min(i + size, count)});
  const Results wholes = check_ranges(steps, setup, verifier, claims, groups);
  for (size_t g = 0; g < groups.size(); ++g) {
    const auto [begin, end] = groups[g];
    for (size_t i = begin + 1; wholes.hold[g] == 0 && i < end; ++i) prefixes.push_back({begin, i});
  }
  const Results parts = check_ranges(steps, setup, verifier, claims, prefixes);

  Flags hold(count, 1);
  for (size_t g = 0, part = 0; g < groups.size(); ++g) {
    if (wholes.hold[g] != 0) continue;
    const auto [begin, end] = groups[g];
    hold[begin] = end - begin > 1 ? parts.hold[part] : 0;
    for (size_t i = begin + 1; i < end; ++i, ++part) {
      hold[i] = parts.values[part] == (i + 1 < end ? parts.values[part + 1] : wholes.values[g]) ? 1 : 0;
    }
  }
  return hold;
}

}  // namespace

Flags verify_runs(const Steps& steps, const LuxEthSetup& setup, const Verifier& verifier,
                  const CellArrays& arrays, const Runs& runs) {
  Flags verdicts(runs.count, 1);
  for (size_t first = runs.start(0), run = 0; first < runs.end(); first += kMostCells) {
    const size_t count = std::min(kMostCells, runs.end() - first);
    std::vector<uint32_t> offsets{0};
    std::vector<size_t> owners;
    while (offsets.back() < count) {
      while (runs.start(run + 1) <= first + offsets.back()) ++run;
      offsets.push_back(static_cast<uint32_t>(std::min(runs.start(run + 1) - first, count)));
      owners.push_back(run);
    }
    const Claims claims = claims_of(steps, verifier, arrays.of(first, count), offsets);
    Flags valid(owners.size());
    for (size_t i = 0; const uint8_t holds : check_claims(steps, setup, verifier, claims))
      valid[claims.runs[i++]] = holds;
    for (size_t i = 0; i < owners.size(); ++i) verdicts[owners[i]] &= valid[i];
  }
  return verdicts;
}

// As if the runs were columns.
double verify_seconds(const Route& where, const Runs& runs) {
  const size_t cells = std::clamp<size_t>(runs.end() - runs.start(0), 1, kMostCells),
               claims = std::min(runs.count, cells);
  const double making = claims_seconds(where, {cells, 2 * cells, claims});
  return making + checks_seconds(where, divide_up(claims, group_size(where, claims, making)));
}

}  // namespace lux::eth::cell
