// One exercise for every class of a 256-bit Field, on the host or on a device.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "math/field/crandall.hpp"
#include "support/number.hpp"

namespace lux::test {

template <class F>
using FieldResults = std::array<typename F::Integer, 10>;

template <class F>
LUX_INLINE FieldResults<F> field_results(const typename F::Integer& x, const typename F::Integer& y) {
  const F a = F::from_integer(x), b = F::from_integer(y), ab = a * b, mixed = square(a) - b - ab - ab;
  const auto mask = [](const typename F::Limb& bits) { return math::part<F::kLimbs>(std::array{bits}); };
  return {to_integer(a),
          to_integer(F(a + b)),
          to_integer(F(a - b)),
          to_integer(F(-a)),
          to_integer(ab),
          to_integer(square(a)),
          to_integer(F(half(a))),
          to_integer(F(mixed + half(mixed)) * F(-mixed)),
          to_integer(inverse_var(a)),
          mask(math::low_bits<1>(is_zero(F(a - b))))};
}

template <class Results>
void expect_field_results(const Number& p, const Number& a, const Number& b, const Results& results) {
  const Number half = Number(2).inverse(p), mixed = a * a - b - 2 * a * b;
  const Number expected[] = {a,
                             a + b,
                             a - b,
                             0 - a,
                             a * b,
                             a * a,
                             a * half,
                             (mixed + mixed * half) * (0 - mixed),
                             a.inverse(p),
                             (a - b) % p == 0};
  for (size_t i = 0; i < results.size(); ++i) {
    ASSERT_EQ(Number::from_limbs(results[i]), expected[i] % p) << "result " << i << " of " << a << ", " << b;
  }
}

// Pairs below 2^256 that aim at carries: next to 0, p and 2^256, limbs of all ones, long runs, and random
// ones.
inline std::vector<std::array<Number, 2>> field_operands(const Number& p) {
  const Number top = Number::power_of_two(256), c = top - p;
  std::vector<Number> edges{0, 1, 2, c - 1, c, p - c, p - 2, p - 1, p, p + 1, top - 2, top - 1};
  for (const int bit : {29, 32, 52, 64, 128, 208, 224, 232, 255}) {
    edges.insert(edges.end(),
                 {Number::power_of_two(bit), Number::power_of_two(bit) - 1, top - Number::power_of_two(bit)});
  }
  std::vector<std::array<Number, 2>> pairs;
  for (const Number& a : edges) {
    for (const Number& b : edges) pairs.push_back({a, b});
  }
  Random random(1);
  const auto runs = [&] {
    Number sum;
    for (int i = 0; i < 3; ++i) {
      sum = sum + Number::power_of_two(static_cast<int>(random() % 256)) -
            Number::power_of_two(static_cast<int>(random() % 256));
    }
    return sum % top;
  };
  for (int i = 0; i < 2000; ++i) {
    pairs.push_back({runs(), runs()});
    pairs.push_back({Number::random(random), Number::random(random)});
  }
  return pairs;
}

}  // namespace lux::test
