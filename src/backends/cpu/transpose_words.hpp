// Moves items of 64-bit words between memory of any alignment and a Limb's lanes, one item to a lane. The
// Limb is LaneLimb or uint64_t.
#pragma once

#include <cstring>

#include "backends/cpu/lane_limb.hpp"

namespace lux::cpu::LUX_LEVEL {

// The `Side` words from `word` on, of the items in the lanes `lane`, `lane` + Side, and so on.
template <size_t Side, size_t Count, class Addresses>
LUX_INLINE auto load_pieces(const Addresses& from, size_t lane, size_t word) {
  const hn::FixedTag<uint64_t, Count> tag;
  if constexpr (Count == Side) {
    const hn::FixedTag<uint8_t, 8 * Count> bytes;
    return hn::BitCast(tag, hn::LoadU(bytes, static_cast<const uint8_t*>(from[lane]) + 8 * word));
  } else {
    return hn::Combine(tag, load_pieces<Side, Count / 2>(from, lane + Count / 2, word),
                       load_pieces<Side, Count / 2>(from, lane, word));
  }
}

template <size_t Side, class Vector, class Addresses>
LUX_INLINE void store_pieces(Vector pieces, const Addresses& to, size_t lane, size_t word) {
  constexpr size_t kCount = sizeof pieces / 8;
  if constexpr (kCount == Side) {
    const hn::FixedTag<uint8_t, 8 * kCount> bytes;
    hn::StoreU(hn::BitCast(bytes, pieces), bytes, static_cast<uint8_t*>(to[lane]) + 8 * word);
  } else {
    const hn::FixedTag<uint64_t, kCount / 2> half;
    store_pieces<Side>(hn::LowerHalf(half, pieces), to, lane, word);
    store_pieces<Side>(hn::UpperHalf(half, pieces), to, lane + kCount / 2, word);
  }
}

// Transposes each square of words in the rows.
template <class Limb, size_t Side>
LUX_INLINE void transpose_squares(math::Limbs<Limb, Side>& rows) {
  const typename Limb::Tag tag;
  const auto exchange = [&](size_t distance, const auto& even, const auto& odd) LUX_INLINE_LAMBDA {
    LUX_UNROLL
    for (size_t i = 0; i < Side; ++i) {
      if ((i & distance) != 0) continue;
      const auto a = rows[i].v, b = rows[i + distance].v;
      rows[i] = even(a, b);
      rows[i + distance] = odd(a, b);
    }
  };
  exchange(
      1, [&](auto a, auto b) { return hn::InterleaveLower(tag, a, b); },
      [&](auto a, auto b) { return hn::InterleaveUpper(tag, a, b); });
  if constexpr (Side >= 4 && Limb::kCount == 8) {  // Highway's own take two instructions each there.
    static constexpr int64_t kEven[] = {0, 1, 8, 9, 4, 5, 12, 13}, kOdd[] = {2, 3, 10, 11, 6, 7, 14, 15};
    exchange(
        2, [&](auto a, auto b) { return hn::TwoTablesLookupLanes(a, b, hn::SetTableIndices(tag, kEven)); },
        [&](auto a, auto b) { return hn::TwoTablesLookupLanes(a, b, hn::SetTableIndices(tag, kOdd)); });
  } else if constexpr (Side >= 4) {
    exchange(
        2, [&](auto a, auto b) { return hn::InterleaveEvenBlocks(tag, a, b); },
        [&](auto a, auto b) { return hn::InterleaveOddBlocks(tag, a, b); });
  }
  if constexpr (Side >= 8) {
    exchange(
        4, [&](auto a, auto b) { return hn::ConcatLowerLower(tag, b, a); },
        [&](auto a, auto b) { return hn::ConcatUpperUpper(tag, b, a); });
  }
}

// body(side, word) for squares that cover the words, each as large as it can be.
template <size_t Words, size_t Largest, size_t Word = 0, class Body>
LUX_INLINE void for_each_square(const Body& body) {
  static_assert(Words % 2 == 0);
  if constexpr (Word < Words) {
    constexpr size_t kSide = std::min(Largest, std::bit_floor(Words - Word));
    body(std::integral_constant<size_t, kSide>{}, Word);
    for_each_square<Words, Largest, Word + kSide>(body);
  }
}

// Lane i has the `Words` words at address(i), a pointer. `Words` is even.
template <class Limb, size_t Words, class Address>
LUX_INLINE math::Limbs<Limb, Words> load_each(const Address& address) {
  math::Limbs<Limb, Words> words;
  if constexpr (std::is_integral_v<Limb>) {
    std::memcpy(&words, address(size_t{0}), sizeof words);
  } else {
    const auto from = math::make_array<Limb::kCount>(
        [&](size_t lane) LUX_INLINE_LAMBDA -> const void* { return address(lane); });
    // Joining halves as they are loaded spares the shuffle unit.
    for_each_square<Words, std::max<size_t>(Limb::kCount / 2, 2)>(
        [&](auto side, size_t word) LUX_INLINE_LAMBDA {
          auto rows = math::make_array<side>([&](size_t i) LUX_INLINE_LAMBDA {
            return Limb(load_pieces<decltype(side)::value, Limb::kCount>(from, i, word));
          });
          transpose_squares(rows);
          math::unrolled<side>([&](size_t i) LUX_INLINE_LAMBDA { words[word + i] = rows[i]; });
        });
  }
  return words;
}

// The way back, in whole vectors where it can: a wider load would have to wait for narrower stores. Lanes may
// share an address only if they agree, or if nothing reads it.
template <class Limb, size_t Words, class Address>
LUX_INLINE void store_each(const Address& address, const math::Limbs<Limb, Words>& words) {
  if constexpr (std::is_integral_v<Limb>) {
    std::memcpy(address(size_t{0}), &words, sizeof words);
  } else {
    const auto to =
        math::make_array<Limb::kCount>([&](size_t lane) LUX_INLINE_LAMBDA -> void* { return address(lane); });
    for_each_square<Words, Limb::kCount>([&](auto side, size_t word) LUX_INLINE_LAMBDA {
      auto rows = math::make_array<side>([&](size_t i) LUX_INLINE_LAMBDA { return words[word + i]; });
      transpose_squares(rows);
      math::unrolled<side>(
          [&](size_t i) LUX_INLINE_LAMBDA { store_pieces<decltype(side)::value>(rows[i].v, to, i, word); });
    });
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
