// Sums of points cost a hundredth of a multiple, and so do their products by sixth roots of unity. Toom and
// Cook's method with those as its points leaves all other factors to the kernel, which is known beforehand.
#include "api/cell/convolution.hpp"

#include "math/curve/halves.hpp"

namespace lux::eth::cell {
namespace {

// Times e^power, for the root of unity e of order 2 or 6: -1 or z^2.
Term rotated(Term term, uint32_t order, size_t power) {
  if (order == 6) term = term.turned(power % 3);
  return power % 2 == 0 ? term : -term;
}

// The sums y[i] of kernel[i + j] x[j], where x[j] is itself a sum.
//
// Cut into n by n blocks, the kernel has 2 n - 1 different ones. Block s is the sum of e^(r s) c[r] over the
// r below 2 n - 2, for blocks c[r] that an inverse DFT gives, but for a remainder in block 0. So each of
// those 2 n - 1 matrices meets one sum of the parts of x, and its product is added to all parts of y.
Terms hankel_product(CircuitPlan& plan, std::span<const Fr> kernel, const std::vector<Terms>& x) {
  if (x.size() == 1) return {plan.multiple(x[0], to_integer(kernel[0]), {1})};
  const uint32_t parts = std::countr_zero(x.size()) % 2 == 0 ? 4 : 2, order = 2 * parts - 2;
  const size_t length = x.size() / parts;
  const Fr root = order == 2 ? -field_of(1) : Fr::constant<math::kSeedSquared<math::Bls12381>>();
  const Fr share = inverse_var(field_of(order));
  Terms inputs;
  for (const Terms& terms : x) inputs.push_back(plan.sum(terms));

  std::vector<Terms> y(x.size()), mixed(length);
  std::vector<Fr> block(2 * length - 1);
  for (size_t i = 0; i < block.size(); ++i) block[i] = kernel[i] - kernel[order * length + i];
  for (size_t i = 0; i < length; ++i) mixed[i] = {inputs[i]};
  for (size_t i = 0; const Term term : hankel_product(plan, block, mixed)) y[i++].push_back(term);

  for (size_t r = 0; r < order; ++r) {
    std::ranges::fill(block, Fr{});
    for (size_t s = 1; s <= order; ++s) {
      const Fr weight = share * math::power_var(root, r * (order - s));
      for (size_t i = 0; i < block.size(); ++i) block[i] = block[i] + weight * kernel[s * length + i];
    }
    std::ranges::fill(mixed, Terms{});
    for (size_t j = 0; j < x.size(); ++j)
      mixed[j % length].push_back(rotated(inputs[j], order, j / length * r));
    const Terms product = hankel_product(plan, block, mixed);
    for (size_t i = 0; i < y.size(); ++i) y[i].push_back(rotated(product[i % length], order, i / length * r));
  }
  Terms sums;
  for (const Terms& terms : y) sums.push_back(plan.sum(terms));
  return sums;
}

}  // namespace

// Mod X^(n/2) - 1 it is a convolution of half the size, and mod X^(n/2) + 1 a Hankel matrix.
std::vector<Terms> convolve(CircuitPlan& plan, const std::vector<Fr>& kernel, const Terms& x) {
  if (x.size() == 1) return {hankel_product(plan, kernel, {x})};
  const size_t size = x.size(), length = size / 2;
  std::vector<Fr> even(length), odd(size - 1);
  for (size_t i = 0; i < even.size(); ++i) even[i] = half(kernel[i] + kernel[i + length]);
  for (size_t i = 0; i < odd.size(); ++i) odd[i] = half(kernel[i] - kernel[(i + length) % size]);
  Terms sums;
  std::vector<Terms> differences;
  for (size_t j = 0; j < length; ++j) {
    sums.push_back(plan.sum(Terms{x[j], x[j + length]}));
    differences.push_back({x[j], -x[j + length]});
  }

  const std::vector<Terms> periodic = convolve(plan, even, sums);
  const Terms alternating = hankel_product(plan, odd, differences);
  std::vector<Terms> y(size);
  for (size_t i = 0; i < length; ++i) {
    const Term shared = plan.sum(periodic[i]);
    y[i] = {shared, alternating[i]};
    y[i + length] = {shared, -alternating[i]};
  }
  return y;
}

}  // namespace lux::eth::cell
