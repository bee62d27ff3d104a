// Sums in vector lanes, which have no carry flag: limbs with room above their digits.
//
// A Radix has a 64-bit Limb, the digit width kBits, and add_low(sum, a, b) for digits a and b. That adds the
// whole of a b, for factors of up to 32 bits, unless kSplits: then it adds the low digit, and add_high() the
// high one. wrapped(a, b) is right in the low digit of a b, whatever lies above the digit of `a`.
//
// A Layout has kCount Digits of kBits bits, the modulus() in them, and bias<weight>(): a multiple of the
// modulus that is, limb by limb, at least any sum of that weight, and within the bounds of twice that weight.
#pragma once

#include "math/field/limbs.hpp"

namespace lux::math {

// A sum whose carries have not been run. Its value and each limb are at most `Weight` times the bound that
// its Field keeps to.
template <class Layout, unsigned Weight>
struct LaneSum {
  static_assert(Weight <= 64);
  typename Layout::Digits digits;
};

template <class L, unsigned A, unsigned B>
LUX_INLINE LaneSum<L, A + B> operator+(const LaneSum<L, A>& a, const LaneSum<L, B>& b) {
  return {make_array<L::kCount>([&](size_t i) LUX_INLINE_LAMBDA { return a.digits[i] + b.digits[i]; })};
}

template <class L, unsigned A>
LUX_INLINE LaneSum<L, 2 * A> operator-(const LaneSum<L, A>& a) {
  const auto& bias = L::template bias<A>();
  return {make_array<L::kCount>([&](size_t i) LUX_INLINE_LAMBDA { return bias[i] - a.digits[i]; })};
}

template <class L, unsigned A, unsigned B>
LUX_INLINE LaneSum<L, A + 2 * B> operator-(const LaneSum<L, A>& a, const LaneSum<L, B>& b) {
  return a + -b;
}

template <class L>
LUX_INLINE LaneSum<L, 2> half(const LaneSum<L, 1>& a) {
  const auto even = (a + LaneSum<L, 1>{masked(low_bit_mask(a.digits[0]), L::modulus())}).digits;
  return {make_array<L::kCount>([&](size_t i) LUX_INLINE_LAMBDA {
    return i + 1 == L::kCount ? shr<1>(even[i])
                              : shr<1>(even[i]) + shl<L::kBits - 1>(low_bits<1>(even[i + 1]));
  })};
}

// For a value below twice the modulus, in digits.
template <class L>
LUX_INLINE auto is_zero(const LaneSum<L, 1>& a) {
  return is_zero(a.digits) | is_equal(a.digits, L::modulus());
}

// Adds addend(i) to each limb from `First` on, and leaves digits of `Bits` bits in all but the last.
template <size_t Bits, size_t First = 0, class Limb, size_t N, class Addend>
LUX_INLINE void run_carries(Limbs<Limb, N>& limbs, const Addend& addend) {
  Limb carry(0);
  unrolled<N - First>([&](size_t step) LUX_INLINE_LAMBDA {
    const size_t i = First + step;
    const Limb total = limbs[i] + addend(i) + carry;
    limbs[i] = i + 1 < N ? low_bits<Bits>(total) : total;
    carry = shr<Bits>(total);
  });
}

template <size_t Bits, class Limb, size_t N>
LUX_INLINE void run_carries(Limbs<Limb, N>& limbs) {
  run_carries<Bits>(limbs, [](size_t) LUX_INLINE_LAMBDA { return Limb(0); });
}

}  // namespace lux::math
