// Lanes<uint64_t> as the Limb of a Field, and one interface over it and the plain uint64_t.
#pragma once

#include <array>
#include <cstdint>

#include "backends/cpu/lanes.hpp"
#include "math/field/lane_field.hpp"

namespace lux::cpu::LUX_LEVEL {

using LaneLimb = Lanes<uint64_t>;

template <int Bits>
LUX_INLINE LaneLimb shl(LaneLimb a) {
  return hn::ShiftLeft<Bits>(a.v);
}

LUX_INLINE LaneLimb is_zero(LaneLimb a) {
  return hn::VecFromMask(LaneLimb::Tag{}, hn::Eq(a.v, LaneLimb(0).v));
}
LUX_INLINE LaneLimb below(LaneLimb a, LaneLimb b) {
  return hn::IfThenElseZero(hn::Lt(a.v, b.v), LaneLimb(1).v);
}
using math::any;
LUX_INLINE bool any(LaneLimb mask) { return !hn::AllFalse(LaneLimb::Tag{}, hn::MaskFromVec(mask.v)); }

template <class Limb>
inline constexpr size_t kLanes = std::is_integral_v<Limb> ? 1 : LaneLimb::kCount;

// The items item(0), item(1), ..., each a struct of uint64_t, as one `Wide` with a Limb for each of those.
template <class Wide, class Limb, class Item>
LUX_INLINE Wide gather(const Item& item) {
  constexpr size_t kWords = sizeof(Wide) / sizeof(Limb);
  std::array<std::array<uint64_t, kLanes<Limb>>, kWords> columns;
  for (size_t lane = 0; lane < kLanes<Limb>; ++lane) {
    const auto words = std::bit_cast<std::array<uint64_t, kWords>>(item(lane));
    for (size_t i = 0; i < kWords; ++i) columns[i][lane] = words[i];
  }
  return std::bit_cast<Wide>(columns);
}

template <class Limb>
LUX_INLINE std::array<uint64_t, kLanes<Limb>> lanes_of(const Limb& limb) {
  return std::bit_cast<std::array<uint64_t, kLanes<Limb>>>(limb);
}

// Each lane of the entry that its index names. Whole loads and blends are faster than gather instructions.
template <class Item, size_t N>
LUX_INLINE Item look_up(const std::array<Item, N>& table, LaneLimb index) {
  const auto indices = lanes_of(index);
  Item item = table[indices[0]];
  LUX_UNROLL
  for (size_t lane = 1; lane < indices.size(); ++lane) {
    item =
        select(is_zero(LaneLimb(hn::Iota(LaneLimb::Tag{}, 0)) ^ LaneLimb(lane)), table[indices[lane]], item);
  }
  return item;
}

#if defined(__AVX512IFMA__)

struct LaneRadix {
  using Limb = LaneLimb;
  static constexpr size_t kBits = 52;
  static constexpr bool kSplits = true;

  static LUX_INLINE Limb add_low(Limb sum, Limb a, Limb b) {
    return Limb::Vector{_mm512_madd52lo_epu64(sum.v.raw, a.v.raw, b.v.raw)};
  }
  static LUX_INLINE Limb add_high(Limb sum, Limb a, Limb b) {
    return Limb::Vector{_mm512_madd52hi_epu64(sum.v.raw, a.v.raw, b.v.raw)};
  }
  static LUX_INLINE Limb wrapped(Limb a, Limb b) { return add_low(Limb(0), a, b); }
};

#else

struct LaneRadix {
  using Limb = LaneLimb;
  static constexpr size_t kBits = 29;
  static constexpr bool kSplits = false;

  static LUX_INLINE Limb wrapped(Limb a, Limb b) {
    const hn::ScalableTag<uint32_t> halves;
    return hn::MulEven(hn::BitCast(halves, a.v), hn::BitCast(halves, b.v));
  }

  static LUX_INLINE Limb add_low(Limb sum, Limb a, Limb b) {
    Limb total = sum + wrapped(a, b);
#if HWY_ARCH_X86
    asm("" : "+x"(total.v.raw));  // Or GCC regroups the sums, takes all products first, and spills them.
#endif
    return total;
  }
};

#endif

// With two lanes, 64-bit multipliers are faster.
inline constexpr bool kHasLaneField = LaneLimb::kCount >= 4;

}  // namespace lux::cpu::LUX_LEVEL
