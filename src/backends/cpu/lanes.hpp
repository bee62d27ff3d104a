// A Word with one value in each lane of a vector, by default the level's widest.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "math/portability.hpp"

namespace lux::cpu::LUX_LEVEL {

namespace hn = hwy::HWY_NAMESPACE;

template <class T, size_t Count = hn::MaxLanes(hn::ScalableTag<T>{})>
struct Lanes {
  using Scalar = T;
  using Tag = hn::FixedTag<T, Count>;
  using Vector = hn::Vec<Tag>;
  static constexpr size_t kCount = Count;

  Vector v;

  Lanes() = default;
  LUX_INLINE Lanes(Vector vector) : v(vector) {}  // NOLINT(google-explicit-constructor)
  LUX_INLINE explicit Lanes(T value) : v(hn::Set(Tag{}, value)) {}

  static LUX_INLINE Lanes load(const T* values) { return hn::LoadU(Tag{}, values); }
  LUX_INLINE void store(T* values) const { hn::StoreU(v, Tag{}, values); }

  friend LUX_INLINE Lanes operator^(Lanes a, Lanes b) { return hn::Xor(a.v, b.v); }
  friend LUX_INLINE Lanes operator&(Lanes a, Lanes b) { return hn::And(a.v, b.v); }
  friend LUX_INLINE Lanes operator|(Lanes a, Lanes b) { return hn::Or(a.v, b.v); }
  friend LUX_INLINE Lanes operator~(Lanes a) { return hn::Not(a.v); }
  friend LUX_INLINE Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.v, b.v); }
  friend LUX_INLINE Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.v, b.v); }
};

template <int Bits, class T, size_t N>
LUX_INLINE Lanes<T, N> rotl(Lanes<T, N> word) {
  // AVX2 has no rotation, but one shuffle moves whole bytes.
  if constexpr (HWY_TARGET == HWY_AVX2 && Bits != 0 && Bits % 8 == 0) {
    static constexpr auto kSources = [] {
      std::array<uint8_t, 16> sources{};
      for (size_t i = 0; i < sources.size(); ++i) sources[i] = i - i % sizeof(T) + (i - Bits / 8) % sizeof(T);
      return sources;
    }();
    const hn::FixedTag<uint8_t, N * sizeof(T)> bytes;
    const auto turned = hn::TableLookupBytes(word.v, hn::LoadDup128(bytes, kSources.data()));
    return hn::BitCast(typename Lanes<T, N>::Tag{}, turned);
  } else {
    return hn::RotateLeft<Bits>(word.v);
  }
}

template <int Bits, class T, size_t N>
LUX_INLINE Lanes<T, N> shr(Lanes<T, N> word) {
  return hn::ShiftRight<Bits>(word.v);
}

#if HWY_ARCH_X86_64
template <class T, size_t N>
LUX_INLINE Lanes<T, N> settled(Lanes<T, N> word) {
  asm("" : "+v"(word.v.raw));
  return word;
}
#endif

template <size_t N>
LUX_INLINE Lanes<uint32_t, N> swap_bytes32(Lanes<uint32_t, N> word) {
  return hn::ReverseLaneBytes(word.v);
}

template <class T, size_t N>
LUX_INLINE Lanes<T, N> xor3(Lanes<T, N> a, Lanes<T, N> b, Lanes<T, N> c) {
  return hn::Xor3(a.v, b.v, c.v);
}

template <class T, size_t N>
LUX_INLINE Lanes<T, N> xor_and_not(Lanes<T, N> a, Lanes<T, N> inverted, Lanes<T, N> c) {
  return hn::XorAndNot(a.v, inverted.v, c.v);
}

template <class T, size_t N>
LUX_INLINE Lanes<T, N> choose(Lanes<T, N> mask, Lanes<T, N> if_set, Lanes<T, N> if_clear) {
  return hn::BitwiseIfThenElse(mask.v, if_set.v, if_clear.v);
}

}  // namespace lux::cpu::LUX_LEVEL
