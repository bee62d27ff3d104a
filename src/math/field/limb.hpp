// A Limb is a Word that also has subtraction and the functions here. Conditions are Limbs too: a mask has all
// its bits set or none, so it needs no branch and means the same in a register and in a vector lane.
#pragma once

#include <array>
#include <concepts>
#include <type_traits>

#include "math/word.hpp"

namespace lux::math {

// A class names the integer type that it acts like as its Scalar.
template <class Limb>
inline constexpr size_t kLimbBits = 8 * sizeof(typename Limb::Scalar);
template <std::unsigned_integral Limb>
inline constexpr size_t kLimbBits<Limb> = 8 * sizeof(Limb);

template <class Limb>
LUX_INLINE constexpr Limb limb_of(uint64_t value) {
  return Limb(static_cast<std::conditional_t<kLimbBits<Limb> == 32, uint32_t, uint64_t>>(value));
}

template <std::unsigned_integral Limb>
LUX_INLINE constexpr Limb is_zero(Limb a) {
  return Limb{0} - Limb{a == 0};
}

template <int Bits, std::unsigned_integral Limb>
LUX_INLINE constexpr Limb shl(Limb a) {
  return a << Bits;
}

// 1 if a < b, else 0.
template <std::unsigned_integral Limb>
LUX_INLINE constexpr Limb below(Limb a, Limb b) {
  return a < b;
}

// The low limb of a b, then the high.
template <std::unsigned_integral Limb>
LUX_INLINE constexpr std::array<Limb, 2> wide_product(Limb a, Limb b) {
  using Wide = std::conditional_t<sizeof(Limb) == 4, uint64_t, __uint128_t>;
  const Wide product = Wide{a} * b;
  return {static_cast<Limb>(product), static_cast<Limb>(product >> kLimbBits<Limb>)};
}

template <class Limb>
LUX_INLINE constexpr Limb low_bit_mask(const Limb& a) {
  return limb_of<Limb>(0) - (a & limb_of<Limb>(1));
}

template <class Limb>
LUX_INLINE Limb swap_bytes64(const Limb& a) {
  const Limb pairs = choose(Limb(uint64_t{0x00FF00FF00FF00FF}), shr<8>(a), shl<8>(a));
  return rotl<32>(choose(Limb(uint64_t{0x0000FFFF0000FFFF}), shr<16>(pairs), shl<16>(pairs)));
}

// The low `Bits` bits, fewer than all.
template <size_t Bits, class Limb>
LUX_INLINE constexpr Limb low_bits(const Limb& a) {
  return a & limb_of<Limb>((uint64_t{1} << Bits) - 1);
}

}  // namespace lux::math
