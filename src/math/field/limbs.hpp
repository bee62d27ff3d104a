// Unsigned integers of several limbs, the lowest first.
#pragma once

#include <algorithm>

#include "math/field/chain.hpp"
#include "math/field/constant.hpp"
#include "math/field/limbs_x86.hpp"
#include "math/flow.hpp"

namespace lux::math {

template <class Limb, size_t N>
using Limbs = std::array<Limb, N>;

// {element(0), ..., element(N - 1)}, where the argument is a std::integral_constant.
template <size_t N, class Element>
LUX_INLINE constexpr auto make_array(Element&& element) {
  using Item = decltype(element(std::integral_constant<size_t, 0>{}));
  return [&]<size_t... I>(std::index_sequence<I...>) LUX_INLINE_LAMBDA {
    return std::array<Item, N>{element(std::integral_constant<size_t, I>{})...};
  }(std::make_index_sequence<N>{});
}

constexpr size_t limbs_for(size_t bits, size_t limb_bits) { return (bits + limb_bits - 1) / limb_bits; }

// The low N digits of `Value` in base 2^Width.
template <class Limb, size_t N, const Constant& Value, size_t Width = kLimbBits<Limb>>
LUX_INLINE Limbs<Limb, N> limbs_of() {
  constexpr auto kDigits = Value.template digits<N>(Width);
  return make_array<N>([&](size_t i) LUX_INLINE_LAMBDA { return limb_of<Limb>(kDigits[i]); });
}

// `Count` limbs of `a` from `First`, with zeros past its end.
template <size_t Count, size_t First = 0, class Limb, size_t N>
LUX_INLINE Limbs<Limb, Count> part(const Limbs<Limb, N>& a) {
  return make_array<Count>([&](size_t i)
                               LUX_INLINE_LAMBDA { return First + i < N ? a[First + i] : limb_of<Limb>(0); });
}

// a += b, and gives the carry: 0 or 1.
template <class Limb, size_t N>
LUX_INLINE Limb add(Limbs<Limb, N>& a, const Limbs<Limb, N>& b) {
  Chain<Limb> chain;
  unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA { a[i] = chain.add(a[i], b[i]); });
  return chain.carry();
}

// a -= b, and gives the borrow as a mask.
template <class Limb, size_t N>
LUX_INLINE Limb subtract(Limbs<Limb, N>& a, const Limbs<Limb, N>& b) {
  Chain<Limb> chain;
  unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA { a[i] = chain.sub(a[i], b[i]); });
  return chain.borrow();
}

template <class Limb, size_t N>
LUX_INLINE Limb is_below(Limbs<Limb, N> a, const Limbs<Limb, N>& b) {
  return subtract(a, b);
}

template <class Limb, size_t N>
LUX_INLINE Limb is_zero(const Limbs<Limb, N>& a) {
  Limb bits = a[0];
  unrolled<N - 1>([&](size_t i) LUX_INLINE_LAMBDA { bits = bits | a[i + 1]; });
  return is_zero(bits);
}

template <class Limb, size_t N>
LUX_INLINE Limb is_equal(const Limbs<Limb, N>& a, const Limbs<Limb, N>& b) {
  return is_zero(make_array<N>([&](size_t i) LUX_INLINE_LAMBDA { return a[i] ^ b[i]; }));
}

template <class Limb, size_t N>
LUX_INLINE Limbs<Limb, N> select(const Limb& mask, const Limbs<Limb, N>& if_set,
                                 const Limbs<Limb, N>& if_clear) {
  return make_array<N>([&](size_t i) LUX_INLINE_LAMBDA { return choose(mask, if_set[i], if_clear[i]); });
}

// `a` where `mask` is set, else zero.
template <class Limb, size_t N>
LUX_INLINE Limbs<Limb, N> masked(const Limb& mask, const Limbs<Limb, N>& a) {
  return make_array<N>([&](size_t i) LUX_INLINE_LAMBDA { return a[i] & mask; });
}

// `Count` digits of `To` bits, from bit `First` of the number whose digits `a` have `From` bits. Bits outside
// the number are zero, so `First` shifts it: to the right if positive.
template <size_t From, size_t To, size_t Count, int First = 0, class Limb, size_t N>
LUX_INLINE Limbs<Limb, Count> regroup(const Limbs<Limb, N>& a) {
  return make_array<Count>([&](auto i) LUX_INLINE_LAMBDA {
    Limb digit = limb_of<Limb>(0);
    unrolled<N>([&](auto j) LUX_INLINE_LAMBDA {
      constexpr int kShift = int{decltype(j)::value * From} - int{decltype(i)::value * To} - First;
      if constexpr (kShift >= 0 && kShift < int{To}) digit = digit | shl<kShift>(a[j]);
      if constexpr (kShift < 0 && kShift > -int{From}) digit = digit | shr<-kShift>(a[j]);
    });
    if constexpr (To < kLimbBits<Limb>) digit = low_bits<To>(digit);
    return digit;
  });
}

// The low `Count` limbs of a / 2^Shift, or for a negative `Shift` of a 2^-Shift.
template <int Shift, size_t Count, class Limb, size_t N>
LUX_INLINE Limbs<Limb, Count> shifted(const Limbs<Limb, N>& a) {
  return regroup<kLimbBits<Limb>, kLimbBits<Limb>, Count, Shift>(a);
}

// a / 2, or for an odd `a` (a + modulus) / 2.
template <class Limb, size_t N>
LUX_INLINE Limbs<Limb, N> half_mod(Limbs<Limb, N> a, const Limbs<Limb, N>& modulus) {
  const Limb carry = add(a, masked(low_bit_mask(a[0]), modulus));
  auto wide = part<N + 1>(a);
  wide[N] = carry;
  return shifted<1, N>(wide);
}

}  // namespace lux::math
