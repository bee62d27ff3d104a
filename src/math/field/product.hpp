// Products of integers of several limbs.
#pragma once

#include "math/field/limbs.hpp"
#include "math/field/product_ptx.hpp"
#include "math/field/product_wgsl.hpp"
#include "math/field/product_x86.hpp"

namespace lux::math {

// sum += a b, and gives the limb above.
template <class Limb, size_t N>
LUX_INLINE Limb add_row(Limbs<Limb, N>& sum, const Limbs<Limb, N>& a, const Limb& b) {
  const auto products = make_array<N>([&](size_t i) LUX_INLINE_LAMBDA { return wide_product(a[i], b); });
  Chain<Limb> lows;
  unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA { sum[i] = lows.add(sum[i], products[i][0]); });
  const Limb top = lows.carry();
  Chain<Limb> highs;
  unrolled<N - 1>([&](size_t i) LUX_INLINE_LAMBDA { sum[i + 1] = highs.add(sum[i + 1], products[i][1]); });
  return highs.add(top, products[N - 1][1]);
}

// The same at limb `First` of a longer sum, whose limbs above the row are still zero.
template <size_t First, class Limb, size_t Length, size_t N>
LUX_INLINE void add_row_at(Limbs<Limb, Length>& sum, const Limbs<Limb, N>& a, const Limb& b) {
  auto window = part<N, First>(sum);
  sum[First + N] = add_row(window, a, b);
  unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA { sum[First + i] = window[i]; });
}

template <class Limb, size_t N>
LUX_INLINE Limbs<Limb, N> zero_limbs() {
  return make_array<N>([](size_t) LUX_INLINE_LAMBDA { return limb_of<Limb>(0); });
}

template <class Limb, size_t N, size_t M>
LUX_INLINE Limbs<Limb, N + M> product(const Limbs<Limb, N>& a, const Limbs<Limb, M>& b) {
  auto sum = zero_limbs<Limb, N + M>();
  unrolled<M>([&](auto i) LUX_INLINE_LAMBDA { add_row_at<i>(sum, a, b[i]); });
  return sum;
}

// The sum of a[i] a[j] over i < j, each in its place.
template <class Limb, size_t N>
LUX_INLINE Limbs<Limb, 2 * N> cross_products(const Limbs<Limb, N>& a) {
  auto sum = zero_limbs<Limb, 2 * N>();
  unrolled<N - 1>([&](auto i)
                      LUX_INLINE_LAMBDA { add_row_at<2 * i + 1>(sum, part<N - 1 - i, i + 1>(a), a[i]); });
  return sum;
}

// sum += the a[i]^2, each in its place. The total fits.
template <class Limb, size_t N>
LUX_INLINE void add_diagonal(Limbs<Limb, 2 * N>& sum, const Limbs<Limb, N>& a) {
  const auto squares = make_array<N>([&](size_t i) LUX_INLINE_LAMBDA { return wide_product(a[i], a[i]); });
  add(sum, make_array<2 * N>([&](size_t i) LUX_INLINE_LAMBDA { return squares[i / 2][i % 2]; }));
}

template <class Limb, size_t N>
LUX_INLINE Limbs<Limb, 2 * N> square(const Limbs<Limb, N>& a) {
  const auto cross = cross_products(a);
  auto sum = cross;
  add(sum, cross);
  add_diagonal(sum, a);
  return sum;
}

}  // namespace lux::math
