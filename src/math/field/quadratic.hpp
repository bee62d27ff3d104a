// Fp2 = Fp[u] / (u^2 + 1), as a Field over any Field whose prime is 3 mod 4.
#pragma once

#include "math/field/limbs.hpp"

namespace lux::math {

struct ConstantPair {
  Constant c0, c1;
};

template <const ConstantPair& Pair>
struct PartsOf {
  static constexpr Constant kC0 = Pair.c0, kC1 = Pair.c1;
};

// c0 + c1 u.
template <class Fp>
struct Quadratic {
  using Prime = typename Fp::Prime;
  using Limb = typename Fp::Limb;

  Fp c0, c1;

  // A Constant or a ConstantPair.
  template <const auto& Value>
  static LUX_FORMULA Quadratic constant() {
    if constexpr (std::is_same_v<std::remove_cvref_t<decltype(Value)>, Constant>) {
      return {Fp::template constant<Value>(), Fp::template constant<kZero>()};
    } else {
      return {Fp::template constant<PartsOf<Value>::kC0>(), Fp::template constant<PartsOf<Value>::kC1>()};
    }
  }

  friend LUX_FORMULA Limb is_zero(const Quadratic& a) { return is_zero(a.c0) & is_zero(a.c1); }

  friend LUX_FORMULA Quadratic select(const Limb& mask, const Quadratic& if_set, const Quadratic& if_clear) {
    return {select(mask, if_set.c0, if_clear.c0), select(mask, if_set.c1, if_clear.c1)};
  }

  friend LUX_FORMULA Quadratic operator+(const Quadratic& a, const Quadratic& b) {
    return {a.c0 + b.c0, a.c1 + b.c1};
  }

  friend LUX_FORMULA Quadratic operator-(const Quadratic& a, const Quadratic& b) {
    return {a.c0 - b.c0, a.c1 - b.c1};
  }

  friend LUX_FORMULA Quadratic operator-(const Quadratic& a) { return {-a.c0, -a.c1}; }
  friend LUX_FORMULA Quadratic half(const Quadratic& a) { return {half(a.c0), half(a.c1)}; }
  friend LUX_FORMULA Quadratic conjugate(const Quadratic& a) { return {a.c0, -a.c1}; }
  friend LUX_FORMULA Fp norm(const Quadratic& a) { return sum_of_products(a.c0, a.c0, a.c1, a.c1); }

  friend LUX_FORMULA Quadratic operator*(const Quadratic& a, const Quadratic& b) {
    if constexpr (requires { complex_product(a.c0, a.c1, b.c0, b.c1); }) {
      const auto parts = complex_product(a.c0, a.c1, b.c0, b.c1);
      return {parts[0], parts[1]};
    } else {
      // Four products and two reductions cost what Karatsuba's three and three do, and need no sums.
      return {sum_of_products(a.c0, b.c0, -a.c1, b.c1), sum_of_products(a.c0, b.c1, a.c1, b.c0)};
    }
  }

  friend LUX_FORMULA Quadratic operator*(const Quadratic& a, const Fp& b) { return {a.c0 * b, a.c1 * b}; }

  friend LUX_FORMULA Quadratic square(const Quadratic& a) {
    return {(a.c0 + a.c1) * (a.c0 - a.c1), (a.c0 + a.c0) * a.c1};
  }

  friend LUX_FORMULA Quadratic sum_of_products(const Quadratic& a, const Quadratic& b, const Quadratic& c,
                                               const Quadratic& d) {
    return a * b + c * d;
  }

  friend LUX_FORMULA Quadratic inverse_var(const Quadratic& a) { return conjugate(a) * inverse_var(norm(a)); }
};

}  // namespace lux::math
