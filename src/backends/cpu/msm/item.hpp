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

// In whole vectors, where GCC would call memcpy().
template <class Curve>
LUX_INLINE void copy(Item<Curve>& to, const Item<Curve>& from) {
  for_each_square<Item<Curve>::kWords, LaneLimb::kCount>([&](auto side, size_t word) LUX_INLINE_LAMBDA {
    Lanes<uint64_t, side>::load(&from.words[word]).store(&to.words[word]);
  });
}

template <size_t Bytes>
LUX_INLINE void prefetch(const void* data) {
  for (size_t i = 0; i < Bytes; i += 64) __builtin_prefetch(static_cast<const uint8_t*>(data) + i);
  if constexpr (Bytes % 64 != 0) __builtin_prefetch(static_cast<const uint8_t*>(data) + Bytes - 1);
}

// An item for each lane.
template <class Curve>
LUX_OUTLINE void load_items(WidePoint<Curve>& points, const Item<Curve>* items) {
  using namespace math;
  using I = Item<Curve>;
  const auto words =
      load_each<WideLimb, I::kWords>([&](size_t lane) LUX_INLINE_LAMBDA { return items + lane; });
  points = std::bit_cast<WidePoint<Curve>>(make_array<I::kLimbs>([&](size_t i) LUX_INLINE_LAMBDA {
    if constexpr (I::kPacked) return i < I::kHalf ? low_bits<32>(words[i]) : shr<32>(words[i - I::kHalf]);
    return words[i];
  }));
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
