#include "api/cell/prover.hpp"

#include "api/cell/convolution.hpp"

namespace lux::eth::cell {

using namespace core;

namespace {

constexpr uint32_t kHalf = LUX_ETH_BLOB_ELEMENTS;

// From the powers of tau to 4096 L(x) for the second half's points: an FFT that evaluates at 1 / x.
CircuitPlan extension_plan(const Domain& domain) {
  CircuitPlan plan(kHalf);
  Terms points;
  for (size_t i = 0; i < kHalf; ++i) points.push_back(Term::input(i));
  for (uint32_t apart = kHalf / 2, round = 1; apart > 0; apart /= 2, ++round) {
    for (uint32_t i = 0; i < kHalf; ++i) {
      if ((i & apart) != 0) continue;
      const Fr& twiddle = domain.power(0 - reversed((kHalf + i) / (2 * apart), kExtendedBits - 1));
      const Term low = points[i], high = plan.multiple({&points[i + apart], 1}, to_integer(twiddle), {round});
      points[i] = plan.sum(Terms{low, high});
      points[i + apart] = plan.sum(Terms{low, -high});
    }
  }
  for (const Term& point : points) plan.output({&point, 1});
  return plan;
}

// L(x) for the first half's points, and 4096 L(x) for the rest.
Temporary bases(const Steps& steps, const LuxEthSetup& setup, const Domain& domain) {
  const auto jacobian = [](const Temporary& points) {
    return dense_points(kG1, points.buffer(), LUX_POINTS_JACOBIAN);
  };
  const Temporary powers = steps.allocate(kHalf * kPointBytes);
  steps.convert(LUX_STEP_KEEP, kG1, dense_points(kG1, host_array(setup.monomial)), kHalf, jacobian(powers),
                {});
  const Temporary extended = Circuit(steps, extension_plan(domain)).run(steps, {powers.buffer()});

  Temporary all = steps.allocate(kExtendedElements * sizeof(G1));
  const LuxPoints points = dense_points(kG1, all.buffer());
  steps.copy(some_points(kG1, points, 0, kHalf).data, host_array(setup.lagrange));
  steps.convert(LUX_STEP_KEEP, kG1, jacobian(extended), kHalf, some_points(kG1, points, kHalf, kHalf), {});
  return all;
}

std::vector<Fr> cell_factors(const Domain& domain) {
  const Fr first = field_of(32), second = first * inverse_var(field_of(kHalf));
  std::vector<Fr> factors;
  factors.reserve(kCells);
  for (uint32_t cell = 0; cell < kCells; ++cell) {
    factors.push_back((cell < kCells / 2 ? first : second) * domain.shift(cell, 0 - kCellElements));
  }
  return factors;
}

// From U to the proofs. In the order of their roots, the cells of the two halves alternate.
CircuitPlan convolution_plan(const Domain& domain) {
  constexpr uint32_t kSize = kCells / 2;
  std::vector<Fr> kernel;
  kernel.reserve(kSize);
  for (uint32_t s = 0; s < kSize; ++s) {
    kernel.push_back(inverse_var(field_of(32) * (field_of(1) - domain.power((2 * s + 1) * kCellElements))));
  }
  CircuitPlan plan(kCells);
  std::vector<Terms> proofs(kCells);
  for (uint32_t parity = 0; parity < 2; ++parity) {
    Terms others;
    for (uint32_t j = 0; j < kSize; ++j)
      others.push_back(Term::input(reversed(parity - 1 - 2 * j, kColumnBits)));
    for (uint32_t i = 0; const Terms& terms : convolve(plan, kernel, others)) {
      proofs[reversed(2 * i++ + parity, kColumnBits)] = terms;
    }
  }
  for (uint32_t cell = 0; cell < kCells; ++cell) {
    proofs[cell].push_back(Term::input(cell));
    plan.output(proofs[cell]);
  }
  return plan;
}

}  // namespace

Prover::Prover(const Steps& steps, const LuxEthSetup& setup, const Domain& domain)
    : factors_(steps.upload(host_array(cell_factors(domain)))),
      convolutions_(steps, convolution_plan(domain)),
      table_(steps, bases(steps, setup, domain).buffer()) {}

void Prover::prove(const Steps& steps, const Extensions& blobs, const LuxBuffer& proofs) const {
  RowSums by_cell;
  for (size_t cell = 0; cell < kCells; ++cell) {
    for (size_t blob = 0; blob < blobs.count; ++blob) {
      by_cell.add(blobs.row(blob, cell), cell);
      by_cell.close();
    }
  }
  const Temporary sums =
      table_.sums(steps, by_cell.run(steps, blobs.rows, factors_.buffer()).buffer(), blobs.count);
  const Temporary points = convolutions_.run(steps, {sums.buffer()}, blobs.count);
  steps.convert(LUX_STEP_KEEP, kG1, dense_points(kG1, points.buffer(), LUX_POINTS_JACOBIAN),
                blobs.count * kCells, dense_points(kG1, proofs, LUX_POINTS_ZCASH_COMPRESSED), {});
}

}  // namespace lux::eth::cell
