// Complex arithmetic and fixed-size DFTs over any real type. They keep to the error bounds of limbs.hpp.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "math/portability.hpp"

namespace lux::math::fhe {

// a b + c. A vector type overloads it.
template <class Real>
LUX_INLINE Real multiply_add(Real a, Real b, Real c) {
#ifdef __CUDA_ARCH__
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

template <class Real>
struct alignas(2 * alignof(Real)) Complex {
  Real re, im;

  LUX_INLINE Complex conjugate() const { return {re, -im}; }
  LUX_INLINE Complex times_i() const { return {-im, re}; }
  LUX_INLINE Complex operator+(const Complex& b) const { return {re + b.re, im + b.im}; }
  LUX_INLINE Complex operator-(const Complex& b) const { return {re - b.re, im - b.im}; }
  LUX_INLINE Complex operator*(const Complex& b) const {
    return {multiply_add(re, b.re, -(im * b.im)), multiply_add(re, b.im, im * b.re)};
  }
  LUX_INLINE Complex times_conjugate(const Complex& b) const {
    return {multiply_add(re, b.re, im * b.im), multiply_add(im, b.re, -(re * b.im))};
  }
  // *this + a b
  LUX_INLINE Complex plus_product(const Complex& a, const Complex& b) const {
    return {multiply_add(-a.im, b.im, multiply_add(a.re, b.re, re)),
            multiply_add(a.im, b.re, multiply_add(a.re, b.im, im))};
  }
};

// exp(2 pi i power / order), to half an ulp of 1 where long double is wider than double.
inline Complex<double> unit_root(uint64_t power, uint64_t order) {
  const long double angle = 2 * std::numbers::pi_v<long double> * static_cast<long double>(power % order) /
                            static_cast<long double>(order);
  return {static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle))};
}

// (a, b) becomes (a + b, a - b).
template <class Real>
LUX_INLINE void butterfly(Complex<Real>& a, Complex<Real>& b) {
  const Complex<Real> sum = a + b;
  b = a - b;
  a = sum;
}

// (a, b) becomes (a + w b, a - w b), in six multiply-adds.
template <class Real>
LUX_INLINE void butterfly(Complex<Real>& a, Complex<Real>& b, const Complex<Real>& w) {
  const Complex<Real> sum = a.plus_product(w, b);
  b = {multiply_add(Real(2), a.re, -sum.re), multiply_add(Real(2), a.im, -sum.im)};
  a = sum;
}

namespace detail {

// The DFT of the inputs First, First + Whole/Size, ..., by decimation in time. pair(a, b, j) gives the
// butterfly of the inputs j and j + Whole/2.
template <int Size, int Whole, bool Inverse, int First = 0, class Real, class Unit, class Pair>
LUX_INLINE void dft(Complex<Real>* out, const Unit& unit, const Pair& pair) {
  if constexpr (Size == 2) {
    pair(out[0], out[1], First);
  } else {
    dft<Size / 2, Whole, Inverse, First>(out, unit, pair);
    dft<Size / 2, Whole, Inverse, First + Whole / Size>(out + Size / 2, unit, pair);
    Complex<Real>*low = out, *high = out + Size / 2;
    constexpr int kQuarter = Size / 4;
    const auto turned = [](const Complex<Real>& z)
                            LUX_INLINE_LAMBDA { return Inverse ? Complex<Real>{z.im, -z.re} : z.times_i(); };
    butterfly(low[0], high[0]);
    high[kQuarter] = turned(high[kQuarter]);
    butterfly(low[kQuarter], high[kQuarter]);
    LUX_UNROLL
    for (int k = 1; k < kQuarter; ++k) {
      const Complex<Real> w = Inverse ? unit(k, Size).conjugate() : unit(k, Size);
      butterfly(low[k], high[k], w);
      butterfly(low[k + kQuarter], high[k + kQuarter], turned(w));
    }
  }
}

}  // namespace detail

// Evaluates the polynomial x at r exp(2 pi i f / Size) for each f, in natural order. power(j) is r^j for
// 0 < j < Size, and unit(k, order) is exp(2 pi i k / order) for 0 < k < order / 4.
template <int Size, class Real, class Power, class Unit>
LUX_INLINE void evaluate(Complex<Real> (&x)[Size], const Power& power, const Unit& unit) {
  Complex<Real> values[Size];
  detail::dft<Size, Size, false>(values, unit, [&](auto& a, auto& b, int j) LUX_INLINE_LAMBDA {
    a = j == 0 ? x[0] : x[j] * power(j);
    b = x[j + Size / 2];
    butterfly(a, b, power(j + Size / 2));
  });
  LUX_UNROLL
  for (int f = 0; f < Size; ++f) x[f] = values[f];
}

// Undoes evaluate(), except for a factor of Size.
template <int Size, class Real, class Power, class Unit>
LUX_INLINE void interpolate(Complex<Real> (&x)[Size], const Power& power, const Unit& unit) {
  Complex<Real> sums[Size];
  detail::dft<Size, Size, true>(sums, unit, [&](auto& a, auto& b, int f) LUX_INLINE_LAMBDA {
    a = x[f];
    b = x[f + Size / 2];
    butterfly(a, b);
  });
  x[0] = sums[0];
  LUX_UNROLL
  for (int j = 1; j < Size; ++j) x[j] = sums[j].times_conjugate(power(j));
}

}  // namespace lux::math::fhe
