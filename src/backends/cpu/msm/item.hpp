// One point outside the lanes, in the wide Field's own limbs, so that moving it needs no arithmetic.
#pragma once

#include "backends/cpu/wide_field.hpp"
#include "backends/point_layout.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

inline constexpr size_t kWidth = kLanes<WideLimb>;

template <class Curve>
using Field = math::Extension<Curve, WideField<typename Curve::Base>>;
template <class Curve>
using WidePoint = math::Affine<Field<Curve>>;
template <class Curve>
using Point = StoredPoint<Curve, uint64_t>;

// Never infinity.
template <class Curve>
struct Item {
  static constexpr size_t kLimbs = sizeof(WidePoint<Curve>) / sizeof(WideLimb), kHalf = kLimbs / 2;
  // Digits of up to 32 bits go two to a word: one of x, and one of y.
  static constexpr bool kPacked = kHasLaneField && !LaneRadix::kSplits;
  static constexpr size_t kWords = kPacked ? kHalf + kHalf % 2 : kLimbs;

  std::array<uint64_t, kWords> words;
};

// Lane i has the Item at address(i).
template <class Curve, class Address>
LUX_INLINE void load_items(WidePoint<Curve>& points, const Address& address) {
  using namespace math;
  using I = Item<Curve>;
  const auto words = load_each<WideLimb, I::kWords>(address);
  points = std::bit_cast<WidePoint<Curve>>(make_array<I::kLimbs>([&](size_t i) LUX_INLINE_LAMBDA {
    if constexpr (I::kPacked) return i < I::kHalf ? low_bits<32>(words[i]) : shr<32>(words[i - I::kHalf]);
    return words[i];
  }));
}

template <class Curve>
LUX_OUTLINE void load_items(WidePoint<Curve>& points, const Item<Curve>* items) {
  load_items<Curve>(points, [&](size_t lane) LUX_INLINE_LAMBDA { return items + lane; });
}

template <class Curve>
LUX_OUTLINE void store_items(Item<Curve>* items, const WidePoint<Curve>& points) {
  using namespace math;
  using I = Item<Curve>;
  const auto limbs = std::bit_cast<Limbs<WideLimb, I::kLimbs>>(points);
  store_each([&](size_t lane) LUX_INLINE_LAMBDA { return items + lane; },
             make_array<I::kWords>([&](size_t i) LUX_INLINE_LAMBDA {
               if constexpr (I::kPacked)
                 return i < I::kHalf ? limbs[i] | shl<32>(limbs[I::kHalf + i]) : WideLimb(0);
               return limbs[i];
             }));
}

}  // namespace lux::cpu::LUX_LEVEL::msm
