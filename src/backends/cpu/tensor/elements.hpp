// Tensor elements as vectors. 16-bit floats are widened on loading and rounded on storing.
#pragma once

#include <type_traits>

#include "backends/cpu/lanes.hpp"
#include "backends/dtype.hpp"

namespace lux::cpu::LUX_LEVEL {

// Whether the level has at least these instructions.
inline constexpr bool kAvx2 = HWY_TARGET <= HWY_AVX2, kAvx512 = HWY_TARGET <= HWY_AVX3;

using Types = Dtypes<hwy::float16_t, hwy::bfloat16_t>;

template <class T>
inline constexpr bool kIsHalf = hwy::IsSpecialFloat<T>();
// The type that T is computed in.
template <class T>
using Wide = std::conditional_t<kIsHalf<T>, float, T>;
// For sums and products, which have the same bits in signed and unsigned integers.
template <class T>
using Signless = std::conditional_t<std::is_integral_v<T>, hwy::MakeUnsigned<T>, T>;

template <class T>
using Tag = hn::ScalableTag<Wide<T>>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
using Floats = Vector<float>;
template <class T>
inline constexpr size_t kLanes = hn::MaxLanes(Tag<T>{});
inline constexpr size_t kCacheLine = 64;

template <class T>
LUX_INLINE Vector<T> splat(T value) {
  return hn::Set(Tag<T>{}, hwy::ConvertScalarTo<Wide<T>>(value));
}

// The lanes of a vector that are in use: all of them, or the first `count`.
struct Whole {};
struct Part {
  size_t count;
};

// Calls body(index, lanes) for each vector of `count` elements.
template <class T, class Body>
LUX_INLINE void for_vectors(size_t count, const Body& body) {
  size_t i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) body(i, Whole{});
  if (i < count) body(i, Part{count - i});
}

// `v` in the lanes in use, and `rest` in the others.
template <class V>
LUX_INLINE V padded(V v, Whole, V) {
  return v;
}
template <class V>
LUX_INLINE V padded(V v, Part part, V rest) {
  return hn::IfThenElse(hn::FirstN(hn::DFromV<V>{}, part.count), v, rest);
}

// Lanes that are not in use are zero.
template <class T, class Used = Whole>
LUX_INLINE Vector<T> load(const T* from, Used used = {}) {
  const hn::Rebind<T, Tag<T>> narrow;
  hn::Vec<decltype(narrow)> v;
  if constexpr (std::is_same_v<Used, Whole>) {
    v = hn::LoadU(narrow, from);
  } else {
    v = hn::LoadN(narrow, from, used.count);
  }
  if constexpr (std::is_same_v<T, hwy::float16_t> && !kAvx2 && !HWY_ARCH_ARM) {
    // Highway's emulation reads infinities and NaNs as numbers from 2^16 up.
    const Floats wide = hn::PromoteTo(Tag<T>{}, v);
    return wide | hn::IfThenElseZero(hn::Abs(wide) >= splat(0x1p16F), hn::Inf(Tag<T>{}));
  } else if constexpr (kIsHalf<T>) {
    return hn::PromoteTo(Tag<T>{}, v);
  } else {
    return v;
  }
}

// For bfloat16 a NaN must have no payload in its low half. Arithmetic on bfloat16 values makes none that has.
template <class T, class Used = Whole>
LUX_INLINE void store(Vector<T> v, T* to, Used used = {}) {
  const hn::Rebind<T, Tag<T>> narrow;
  hn::Vec<decltype(narrow)> result;
  if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    const auto bits = hn::BitCast(Tag<uint32_t>{}, v);
    const auto rounded = bits + splat(0x7fffU) + (hn::ShiftRight<16>(bits) & splat(1U));
    result = hn::BitCast(narrow, hn::TruncateTo(hn::Rebind<uint16_t, Tag<T>>{}, hn::ShiftRight<16>(rounded)));
  } else if constexpr (kIsHalf<T>) {
    result = hn::DemoteTo(narrow, v);
  } else {
    result = v;
  }
  if constexpr (std::is_same_v<Used, Whole>) {
    hn::StoreU(result, narrow, to);
  } else {
    hn::StoreN(result, narrow, to, used.count);
  }
}

// Converts between T and Wide<T>, in either direction.
template <class From, class To>
LUX_INLINE void copy_elements(const From* from, To* to, size_t count) {
  for_vectors<From>(
      count, [&](size_t i, auto used) LUX_INLINE_LAMBDA { store(load(from + i, used), to + i, used); });
}

// In the next two a NaN in `v` stays, and one in the bound is ignored. That is what x86's instructions do.
template <class V>
LUX_INLINE V at_least(V v, V low) {
  return HWY_ARCH_X86 ? hn::Max(low, v) : hn::IfThenElse(low > v, low, v);
}
template <class V>
LUX_INLINE V at_most(V v, V high) {
  return HWY_ARCH_X86 ? hn::Min(high, v) : hn::IfThenElse(high < v, high, v);
}

}  // namespace lux::cpu::LUX_LEVEL
