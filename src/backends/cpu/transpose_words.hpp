// Moves items of 64-bit words between memory of any alignment and a Limb's lanes, one item to a lane. The
// Limb is LaneLimb or uint64_t.
#pragma once

#include <cstring>

#include "backends/cpu/lane_limb.hpp"

namespace lux::cpu::LUX_LEVEL {

// The words from `word` on of the items in the lanes `lane`, `lane` + Step, ..., `Words` of each.
template <size_t Words, size_t Step, size_t Count, class Address>
LUX_INLINE auto load_pieces(const Address& address, size_t lane, size_t word) {
  const hn::FixedTag<uint64_t, Count> tag;
  if constexpr (Count == Words) {
    const hn::FixedTag<uint8_t, 8 * Count> bytes;
    return hn::BitCast(tag, hn::LoadU(bytes, static_cast<const uint8_t*>(address(lane)) + 8 * word));
  } else {
    return hn::Combine(tag,
                       load_pieces<Words, Step, Count / 2>(address, lane + Count / 2 / Words * Step, word),
                       load_pieces<Words, Step, Count / 2>(address, lane, word));
  }
}

template <size_t Words, size_t Step, class Vector, class Address>
LUX_INLINE void store_pieces(Vector pieces, const Address& address, size_t lane, size_t word) {
  constexpr size_t kCount = sizeof pieces / 8;
  if constexpr (kCount == Words) {
    const hn::FixedTag<uint8_t, 8 * kCount> bytes;
    hn::StoreU(hn::BitCast(bytes, pieces), bytes, static_cast<uint8_t*>(address(lane)) + 8 * word);
  } else {
    const hn::FixedTag<uint64_t, kCount / 2> half;
    store_pieces<Words, Step>(hn::LowerHalf(half, pieces), address, lane, word);
    store_pieces<Words, Step>(hn::UpperHalf(half, pieces), address, lane + kCount / 2 / Words * Step, word);
  }
}

// Transposes each square of 2 by 2 words in two rows, and so is its own inverse.
LUX_INLINE void exchange_words(LaneLimb& a, LaneLimb& b) {
  const LaneLimb lower = hn::InterleaveLower(LaneLimb::Tag{}, a.v, b.v);
  b = hn::InterleaveUpper(LaneLimb::Tag{}, a.v, b.v);
  a = lower;
}

// Lane i has the `Words` words at address(i), a pointer. `Words` is even.
template <class Limb, size_t Words, class Address>
LUX_INLINE math::Limbs<Limb, Words> load_each(const Address& address) {
  math::Limbs<Limb, Words> words;
  if constexpr (std::is_integral_v<Limb>) {
    std::memcpy(&words, address(size_t{0}), sizeof words);
  } else {
    static_assert(Words % 2 == 0);
    const auto from = math::make_array<Limb::kCount>(
        [&](size_t lane) LUX_INLINE_LAMBDA -> const void* { return address(lane); });
    const auto at = [&](size_t lane) LUX_INLINE_LAMBDA { return from[lane]; };
    LUX_UNROLL
    for (size_t i = 0; i < Words; i += 2) {
      words[i] = load_pieces<2, 2, Limb::kCount>(at, 0, i);
      words[i + 1] = load_pieces<2, 2, Limb::kCount>(at, 1, i);
      exchange_words(words[i], words[i + 1]);
    }
  }
  return words;
}

// The way back. Lanes may share an address only if they agree, or if nothing reads it.
template <class Limb, size_t Words, class Address>
LUX_INLINE void store_each(const Address& address, const math::Limbs<Limb, Words>& words) {
  if constexpr (std::is_integral_v<Limb>) {
    std::memcpy(address(size_t{0}), &words, sizeof words);
  } else {
    static_assert(Words % 2 == 0);
    const auto to =
        math::make_array<Limb::kCount>([&](size_t lane) LUX_INLINE_LAMBDA -> void* { return address(lane); });
    const auto at = [&](size_t lane) LUX_INLINE_LAMBDA { return to[lane]; };
    LUX_UNROLL
    for (size_t i = 0; i < Words; i += 2) {
      Limb even = words[i], odd = words[i + 1];
      exchange_words(even, odd);
      store_pieces<2, 2>(even.v, at, 0, i);
      store_pieces<2, 2>(odd.v, at, 1, i);
    }
  }
}

// From `count` items, at least one, that are `stride` bytes apart. Spare lanes repeat the last, and items
// past the lanes are left.
template <class Limb, size_t Words>
LUX_INLINE math::Limbs<Limb, Words> load_words(const void* items, size_t count = kLanes<Limb>,
                                               size_t stride = 8 * Words) {
  const auto* bytes = static_cast<const uint8_t*>(items);
  if constexpr (Words == 4 && kLanes<Limb> == 8) {
    if (count >= kLanes<Limb> && stride == 8 * Words) {
      math::Limbs<Limb, Words> words;
      hn::LoadInterleaved4(typename Limb::Tag{}, static_cast<const uint64_t*>(items), words[0].v, words[1].v,
                           words[2].v, words[3].v);
      return words;
    }
  }
  return load_each<Limb, Words>([&](size_t lane)
                                    LUX_INLINE_LAMBDA { return bytes + std::min(lane, count - 1) * stride; });
}

// The way back: it writes at most `count` items.
template <class Limb, size_t Words>
LUX_INLINE void store_words(void* items, const math::Limbs<Limb, Words>& words, size_t count = kLanes<Limb>,
                            size_t stride = 8 * Words) {
  if constexpr (Words == 4 && kLanes<Limb> == 8) {
    if (count >= kLanes<Limb> && stride == 8 * Words) {
      return hn::StoreInterleaved4(words[0].v, words[1].v, words[2].v, words[3].v, typename Limb::Tag{},
                                   static_cast<uint64_t*>(items));
    }
  }
  std::array<uint8_t, 8 * Words> spare;
  store_each(
      [&](size_t lane) LUX_INLINE_LAMBDA {
        return lane < count ? static_cast<uint8_t*>(items) + lane * stride : spare.data();
      },
      words);
}

}  // namespace lux::cpu::LUX_LEVEL
