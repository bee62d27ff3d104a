#include "api/cell/claims.hpp"

#include <map>
#include <numeric>

#include "math/curve/halves.hpp"
#include "os/os.hpp"

namespace lux::eth::cell {

using namespace core;

namespace {

// A weight is a plain scalar, but weighs a row as if in Montgomery form. These factors make up for that.
std::vector<Fr> twists_of(const Domain& domain) {
  std::vector<Fr> twists;
  twists.reserve(kExtendedElements);
  for (uint32_t i = 0; i < kExtendedElements; ++i) {
    twists.push_back(Fr::from_integer(domain.shift(i / kCellElements, 0 - i % kCellElements).limbs));
  }
  return twists;
}

// Short scalars, in the sense of LuxPointSums.
std::vector<Scalar> short_weights(size_t count) {
  std::vector<std::array<uint64_t, 2>> random(count);
  os::fill_random(random.data(), count * sizeof random[0]);
  const auto factor = math::limbs_of<uint64_t, 2, math::kSeedSquared<math::Bls12381>>();
  const auto half = [](uint64_t bits) { return std::array{math::low_bits<LUX_SHORT_HALF_BITS>(bits | 1)}; };
  std::vector<Scalar> weights;
  weights.reserve(count);
  for (const auto [a, b] : random) {
    math::add(weights.emplace_back(math::part<4>(math::product(factor, half(b)))), math::part<4>(half(a)));
  }
  return weights;
}

// The cells, read and checked.
struct Cells {
  Cells(const Steps& steps, const CellArrays& arrays)
      : indices(on_host<uint64_t>(steps, arrays.indices)), rows(steps.allocate(arrays.cells.size)) {
    using Encoding = std::array<uint8_t, LUX_ETH_G1_BYTES>;
    std::vector<Encoding> encodings = on_host<Encoding>(steps, arrays.proofs);
    std::map<Encoding, uint32_t> known;
    for (const Encoding& commitment : on_host<Encoding>(steps, arrays.commitments)) {
      const auto [place, is_new] = known.try_emplace(commitment, encodings.size());
      if (is_new) encodings.push_back(commitment);
      commitments.push_back(place->second);
    }
    const std::vector<uint32_t> faults = read_elements(steps, arrays.cells, kCellElements, rows.buffer());
    Flags valid(encodings.size());
    points = steps.allocate(valid.size() * kPointBytes);
    steps.convert(LUX_STEP_SUBGROUP, kG1,
                  dense_points(kG1, host_array(encodings), LUX_POINTS_ZCASH_COMPRESSED), valid.size(),
                  dense_points(kG1, points.buffer(), LUX_POINTS_JACOBIAN), host_array(valid));
    for (size_t i = 0; i < indices.size(); ++i) {
      const bool fine =
          indices[i] < kCells && faults[i] == LUX_NO_FAULT && (valid[i] & valid[commitments[i]]) != 0;
      well_formed.push_back(fine ? 1 : 0);
    }
  }

  std::vector<uint64_t> indices;
  std::vector<uint32_t> commitments;  // among the points
  Temporary rows, points;             // The points are the proofs, and then each distinct commitment.
  Flags well_formed;
};

using Group = std::span<const uint32_t>;

// body(group) for the stretches of `members` with equal keys, once they are sorted by those.
template <class Key, class Body>
void for_each_group(std::span<uint32_t> members, const Key& key, const Body& body) {
  if (!std::ranges::is_sorted(members, {}, key)) std::ranges::sort(members, {}, key);
  for (size_t begin = 0, end = 0; begin < members.size(); begin = end) {
    while (end < members.size() && key(members[end]) == key(members[begin])) ++end;
    body(members.subspan(begin, end - begin));
  }
}

// What the cells of a run have in common is multiplied or interpolated only once.
class ClaimPlan {
 public:
  ClaimPlan(const Verifier& verifier, const Cells& cells)
      : verifier_(verifier),
        cells_(cells),
        weights_(short_weights(cells.indices.size())),
        counts_{cells.points.buffer().size / kPointBytes, 0, 0},
        circuit_(counts_.points) {}

  void add_run(uint32_t begin, uint32_t end) {
    members_.resize(end - begin);
    std::iota(members_.begin(), members_.end(), begin);
    proofs_.clear();
    others_.clear();
    for_each_group(
        members_, [&](uint32_t i) { return cells_.commitments[i]; },
        [&](Group same) { add_commitment(same); });
    for_each_group(
        members_, [&](uint32_t i) { return cells_.indices[i] / 2; },
        [&](std::span<uint32_t> pair) { add_columns(pair); });
    circuit_.output(proofs_);
    circuit_.output(others_);
    by_run_.close();
  }

  void run(const Steps& steps, Claims& claims) const {
    const Temporary weights = steps.upload(host_array(weights_));
    const Temporary columns = by_column_.run(steps, cells_.rows.buffer(), weights.buffer());
    verifier_.to_coefficients.run(steps, columns.buffer(), columns.buffer());
    claims.polynomials = by_run_.run(steps, columns.buffer(), verifier_.twists.buffer(), true);
    claims.points = Circuit(steps, circuit_).run(steps, {cells_.points.buffer()});
    claims.seconds = claims_seconds(steps, counts_);
  }

 private:
  Term weighted(uint32_t point, uint32_t cell) {
    ++counts_.short_multiples;
    return circuit_.multiple(std::array{Term::input(point)}, weights_[cell], {1, true});
  }

  Term multiple(std::span<const Term> terms, const Scalar& factor) {
    ++counts_.multiples;
    return circuit_.multiple(terms, factor, {2});
  }

  void add_commitment(Group same) {
    constexpr size_t kShortToAWhole = 3;
    const uint32_t point = cells_.commitments[same[0]];
    if (same.size() <= kShortToAWhole) {
      for (const uint32_t cell : same) others_.push_back(weighted(point, cell));
      return;
    }
    Fr total{};
    for (const uint32_t cell : same) total = total + Fr{weights_[cell]};
    others_.push_back(multiple(std::array{Term::input(point)}, total.limbs));
  }

  // The cells of an even column and of the next, whose roots are opposite.
  void add_columns(std::span<uint32_t> pair) {
    signed_.clear();
    for_each_group(
        pair, [&](uint32_t i) { return cells_.indices[i]; },
        [&](Group column) {
          constexpr size_t kMostRows = 128;  // in one thread's sum
          const uint64_t index = cells_.indices[column[0]];
          weighted_.clear();
          for (const uint32_t cell : column) {
            weighted_.push_back(weighted(cell, cell));
            by_column_.add(cell, cell);
            if (cell == column.back() || weighted_.size() % kMostRows == 0)
              by_run_.add(by_column_.close(), index);
          }
          proofs_.push_back(circuit_.sum(weighted_));
          signed_.push_back(index % 2 == 0 ? proofs_.back() : -proofs_.back());
        });
    others_.push_back(multiple(signed_, verifier_.roots[cells_.indices[pair[0]] & ~uint64_t{1}]));
  }

  const Verifier& verifier_;
  const Cells& cells_;
  std::vector<Scalar> weights_;
  ClaimCounts counts_;
  CircuitPlan circuit_;
  RowSums by_column_, by_run_;

  std::vector<uint32_t> members_;
  Terms proofs_, others_, weighted_, signed_;
};

}  // namespace

Verifier::Verifier(const Steps& steps, const LuxEthSetup& setup, const Domain& domain)
    : to_coefficients(steps, Transform::kToCoefficients, kCellBits),
      twists(steps.upload(host_array(twists_of(domain)))),
      powers(steps, steps.upload(host_array(std::span(setup.monomial).first(kCellElements))).buffer()) {
  for (uint32_t cell = 0; cell < kCells; ++cell) roots.push_back(to_integer(domain.root(cell)));
}

Claims claims_of(const Steps& steps, const Verifier& verifier, const CellArrays& arrays,
                 std::span<const uint32_t> offsets) {
  const Cells cells(steps, arrays);
  ClaimPlan plan(verifier, cells);
  Claims claims;
  for (size_t run = 0; run + 1 < offsets.size(); ++run) {
    if (std::ranges::min(
            std::span(cells.well_formed).subspan(offsets[run], offsets[run + 1] - offsets[run])) == 0)
      continue;
    claims.runs.push_back(run);
    plan.add_run(offsets[run], offsets[run + 1]);
  }
  if (!claims.runs.empty()) plan.run(steps, claims);
  return claims;
}

double claims_seconds(const Route& where, const ClaimCounts& counts) {
  constexpr uint32_t kReading = 1350, kShortMultiple = 520, kMultiple = 1700;  // in field products
  const auto seconds = where.table.cell->point_seconds;
  return seconds(where.handle(), counts.points, kReading) +
         seconds(where.handle(), counts.short_multiples, kShortMultiple) +
         seconds(where.handle(), counts.multiples, kMultiple);
}

}  // namespace lux::eth::cell
