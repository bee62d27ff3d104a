// A Word with one value in each lane of the level's widest vector.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "math/portability.hpp"

namespace lux::cpu::LUX_LEVEL {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Lanes {
  using Scalar = T;
  using Tag = hn::ScalableTag<T>;
  using Vector = hn::Vec<Tag>;
  static constexpr size_t kCount = hn::MaxLanes(Tag{});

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

template <int Bits, class T>
LUX_INLINE Lanes<T> rotl(Lanes<T> word) {
  // AVX2 has no rotation, but one shuffle moves whole bytes.
  if constexpr (HWY_TARGET == HWY_AVX2 && Bits != 0 && Bits % 8 == 0) {
    static constexpr auto kSources = [] {
      std::array<uint8_t, 16> sources{};
      for (size_t i = 0; i < sources.size(); ++i) sources[i] = i - i % sizeof(T) + (i - Bits / 8) % sizeof(T);
      return sources;
    }();
    const hn::ScalableTag<uint8_t> bytes;
    const auto turned = hn::TableLookupBytes(word.v, hn::LoadDup128(bytes, kSources.data()));
    return hn::BitCast(typename Lanes<T>::Tag{}, turned);
  } else {
    return hn::RotateLeft<Bits>(word.v);
  }
}

template <int Bits, class T>
LUX_INLINE Lanes<T> shr(Lanes<T> word) {
  return hn::ShiftRight<Bits>(word.v);
}

LUX_INLINE Lanes<uint32_t> swap_bytes32(Lanes<uint32_t> word) { return hn::ReverseLaneBytes(word.v); }

template <class T>
LUX_INLINE Lanes<T> xor3(Lanes<T> a, Lanes<T> b, Lanes<T> c) {
  return hn::Xor3(a.v, b.v, c.v);
}

template <class T>
LUX_INLINE Lanes<T> xor_and_not(Lanes<T> a, Lanes<T> inverted, Lanes<T> c) {
  return hn::XorAndNot(a.v, inverted.v, c.v);
}

template <class T>
LUX_INLINE Lanes<T> choose(Lanes<T> mask, Lanes<T> if_set, Lanes<T> if_clear) {
  return hn::BitwiseIfThenElse(mask.v, if_set.v, if_clear.v);
}

}  // namespace lux::cpu::LUX_LEVEL
