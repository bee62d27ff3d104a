// Linear combinations in Fp2 whose parts stay sums, so that a lane Field reduces each only once, when the
// result is named as a Quadratic. With any other Field they are Quadratic's own operations.
#pragma once

#include "math/field/quadratic.hpp"

namespace lux::math {

template <class C0, class C1>
struct QuadraticSum {
  C0 c0;
  C1 c1;

  template <class Fp>
  LUX_INLINE operator Quadratic<Fp>() const {  // NOLINT(google-explicit-constructor)
    return {c0, c1};
  }
};

template <class C0, class C1>
LUX_INLINE QuadraticSum<C0, C1> sum_with_parts(const C0& c0, const C1& c1) {
  return {c0, c1};
}

// Starts a combination.
template <class Fp>
LUX_INLINE QuadraticSum<Fp, Fp> term(const Quadratic<Fp>& a) {
  return {a.c0, a.c1};
}

// `b` is a QuadraticSum or a Quadratic.
template <class C0, class C1, class Other>
LUX_INLINE auto operator+(const QuadraticSum<C0, C1>& a, const Other& b) {
  return sum_with_parts(a.c0 + b.c0, a.c1 + b.c1);
}

template <class C0, class C1, class Other>
LUX_INLINE auto operator-(const QuadraticSum<C0, C1>& a, const Other& b) {
  return sum_with_parts(a.c0 - b.c0, a.c1 - b.c1);
}

// N a, for a QuadraticSum or one of its parts.
template <unsigned N, class Sum>
LUX_INLINE auto small_multiple(const Sum& a) {
  if constexpr (N == 1) {
    return a;
  } else if constexpr (N % 2 == 1) {
    return small_multiple<N - 1>(a) + a;
  } else {
    const auto half = small_multiple<N / 2>(a);
    return half + half;
  }
}

// (N + u) a.
template <unsigned N, class Fp>
LUX_INLINE auto times_u_plus(const Quadratic<Fp>& a) {
  return sum_with_parts(small_multiple<N>(a.c0) - a.c1, small_multiple<N>(a.c1) + a.c0);
}

}  // namespace lux::math
