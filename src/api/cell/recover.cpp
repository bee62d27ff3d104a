// c-kzg's method, which decides what inconsistent cells give. Z vanishes on the missing cells, so the cells
// times Z are known everywhere; that product is divided by Z on a coset. Z is a polynomial in X^64, and so
// has one value on each cell.
#include <map>

#include "api/cell/extender.hpp"
#include "common/host.hpp"

namespace lux::eth::cell {

using namespace core;

namespace {

using Given = Recoverer::Given;

Fr coset_shift() { return Fr::constant<math::kFieldGenerator<Fr::Prime>>(); }

bool is_enough_and_ascending(std::span<const uint64_t> indices) {
  return indices.size() >= kCells / 2 && indices.back() < kCells &&
         std::ranges::adjacent_find(indices, std::greater_equal{}) == indices.end();
}

// The cells of the `good` blobs, one after another. first_rows[i] is where blob i's begin.
Temporary read_cells(const Steps& steps, std::span<const Given> blobs, const LuxBuffer& cells, Flags& good,
                     std::vector<size_t>& first_rows) {
  first_rows = {0};
  for (size_t i = 0; i < blobs.size(); ++i)
    first_rows.push_back(first_rows[i] + good[i] * blobs[i].indices.size());
  Temporary rows = steps.allocate(first_rows.back() * LUX_ETH_CELL_BYTES);
  for (size_t begin = 0, end = 0; begin < blobs.size(); begin = end + 1) {
    for (end = begin; end < blobs.size() && good[end] != 0;) ++end;
    const size_t size = (first_rows[end] - first_rows[begin]) * LUX_ETH_CELL_BYTES;
    if (size == 0) continue;
    const auto faults =
        read_elements(steps, slice(cells, blobs[begin].first * LUX_ETH_CELL_BYTES, size), kCellElements,
                      slice(rows.buffer(), first_rows[begin] * LUX_ETH_CELL_BYTES, size));
    for (size_t i = begin; i < end; ++i) {
      const auto own = std::span(faults).subspan(first_rows[i] - first_rows[begin], blobs[i].indices.size());
      good[i] = std::ranges::min(own) == LUX_NO_FAULT ? 1 : 0;
    }
  }
  return rows;
}

using Vanishing = std::array<Fr, kCells>;

// The coefficients of Z, as a polynomial in X^64.
Vanishing vanishing_polynomial(const Domain& domain, std::span<const uint64_t> indices) {
  Vanishing z{field_of(1)};
  for (uint32_t cell = 0, degree = 0; cell < kCells; ++cell) {
    if (std::ranges::binary_search(indices, cell)) continue;
    const Fr& root = domain.root(cell);
    for (uint32_t i = ++degree; i > 0; --i) z[i] = z[i - 1] - root * z[i];
    z[0] = -(root * z[0]);
  }
  return z;
}

// One for each set of indices. chosen[i] is that of blob i, if it is good.
std::vector<Vanishing> vanishing_polynomials(const Domain& domain, std::span<const Given> blobs,
                                             const Flags& good, std::vector<size_t>& chosen) {
  std::map<std::array<bool, kCells>, size_t> known;
  std::vector<size_t> examples;
  chosen.resize(blobs.size());
  for (size_t i = 0; i < blobs.size(); ++i) {
    if (good[i] == 0) continue;
    std::array<bool, kCells> present{};
    for (const uint64_t cell : blobs[i].indices) present[cell] = true;
    chosen[i] = known.emplace(present, known.size()).first->second;
    if (chosen[i] == examples.size()) examples.push_back(i);
  }
  std::vector<Vanishing> made(std::max<size_t>(examples.size(), 1));
  parallel_ranges(examples.size(), 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) made[i] = vanishing_polynomial(domain, blobs[examples[i]].indices);
  });
  return made;
}

}  // namespace

Recoverer::Recoverer(const Steps& steps)
    : to_cells_(steps, Transform::kToValues, kExtendedBits),
      from_cells_(steps, Transform::kToCoefficients, kExtendedBits),
      to_coset_(steps, Transform::kToValues, kExtendedBits, coset_shift()),
      from_coset_(steps, Transform::kToCoefficients, kExtendedBits, coset_shift()),
      to_roots_(steps, Transform::kToValues, kColumnBits),
      to_coset_roots_(steps, Transform::kToValues, kColumnBits, math::squared(coset_shift(), kCellBits)) {}

Temporary Recoverer::polynomials(const Steps& steps, const Domain& domain, std::span<const Given> blobs,
                                 const LuxBuffer& cells, Flags& good) const {
  std::vector<size_t> first_rows, chosen;
  const Temporary rows = read_cells(steps, blobs, cells, good, first_rows);
  const Temporary on_cells = steps.upload(host_array(vanishing_polynomials(domain, blobs, good, chosen)));

  RowSums multiplied, divided;
  for (size_t i = 0; i < blobs.size(); ++i) {
    const std::span<const uint64_t> indices = blobs[i].indices;
    for (size_t cell = 0, next = 0; cell < kCells; ++cell) {
      const size_t factor = chosen[i] * kCells + cell;
      if (good[i] != 0 && next < indices.size() && indices[next] == cell)
        multiplied.add(first_rows[i] + next++, factor);
      divided.add(multiplied.close(), factor);
      divided.close();
    }
  }

  const Temporary divisors = steps.allocate(on_cells.buffer().size);
  to_coset_roots_.run(steps, on_cells.buffer(), divisors.buffer());
  check(steps.table.polynomial->map(steps.handle(), LUX_FIELD_BLS12_381_FR, LUX_FIELD_OP_INVERT,
                                    LUX_SCALARS_MONTGOMERY, divisors.buffer(), {}, divisors.buffer()));
  to_roots_.run(steps, on_cells.buffer(), on_cells.buffer());

  const Temporary products = multiplied.run(steps, rows.buffer(), on_cells.buffer());
  from_cells_.run(steps, products.buffer(), products.buffer());
  to_coset_.run(steps, products.buffer(), products.buffer());
  Temporary quotients = divided.run(steps, products.buffer(), divisors.buffer());
  from_coset_.run(steps, quotients.buffer(), quotients.buffer());
  return quotients;
}

Flags Recoverer::recover(const Steps& steps, const Domain& domain, std::span<const Given> blobs,
                         const LuxBuffer& cells, const CellOutputs& out) const {
  Flags good;
  for (const Given& blob : blobs) good.push_back(is_enough_and_ascending(blob.indices) ? 1 : 0);
  const Temporary coefficients = polynomials(steps, domain, blobs, cells, good);
  const Temporary values = steps.allocate(coefficients.buffer().size);
  to_cells_.run(steps, coefficients.buffer(), values.buffer());
  check(steps.table.blob->write_elements(steps.handle(), values.buffer(), out.cells));
  if (out.prover == nullptr) return good;

  // The proofs are those of the lower half of the coefficients. Only inconsistent cells have an upper half.
  RowSums lower;
  for (size_t row = 0; row < blobs.size() * kCells; ++row) {
    if (row % kCells < kCells / 2) lower.add(row);
    lower.close();
  }
  to_cells_.run(steps, lower.run(steps, coefficients.buffer()).buffer(), values.buffer());
  out.prover->prove(steps, {values.buffer(), blobs.size(), false}, out.proofs);
  for (size_t i = 0; i < blobs.size(); ++i) {
    const LuxBuffer proofs = out.of(i, 1).proofs;
    if (good[i] == 0) transfer(steps, proofs, host_array(std::vector<uint8_t>(proofs.size)));
  }
  return good;
}

}  // namespace lux::eth::cell
