// A Word with one value in each lane of the level's widest vector.
#pragma once

#include <hwy/highway.h>

#include "math/portability.hpp"

namespace lux::cpu::LUX_LEVEL {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Lanes {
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
  return hn::RotateLeft<Bits>(word.v);
}

}  // namespace lux::cpu::LUX_LEVEL
