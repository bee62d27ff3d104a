// Tensor elements as vectors. 16-bit floats are widened on loading and rounded on storing.
#pragma once

#include <limits>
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

// The elements that a vector stands for: as many as it has lanes, only the first `count`, or the even or the
// odd ones of twice as many. bfloat16 is widened and narrowed fastest in that last form, with no shuffle.
struct Whole {};
struct Part {
  size_t count;
};
template <bool Odd>
struct Alternate {};

// Calls body(index, used) for each vector of `count` elements.
template <class T, class Body>
LUX_INLINE void for_vectors(size_t count, const Body& body) {
  size_t i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) body(i, Whole{});
  if (i < count) body(i, Part{count - i});
}

// `v` in the lanes in use, and `rest` in the others.
template <class V>
LUX_INLINE V padded(V v, auto, V) {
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

template <class T, bool Odd>
LUX_INLINE Floats load(const T* from, Alternate<Odd>) {
  const Tag<float> tag;
  if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    const auto both = hn::LoadU(hn::Repartition<T, Tag<float>>{}, from);
    return Odd ? hn::PromoteOddTo(tag, both) : hn::PromoteEvenTo(tag, both);
  } else {
    const Floats low = load(from), high = load(from + kLanes<T>);
    return Odd ? hn::ConcatOdd(tag, high, low) : hn::ConcatEven(tag, high, low);
  }
}

// The nearest bfloat16, in the high half of each lane. A NaN must have no payload in its low half, and
// arithmetic on bfloat16 values makes none that has.
LUX_INLINE Vector<uint32_t> round_to_bfloat16(Floats v) {
  const auto bits = hn::BitCast(Tag<uint32_t>{}, v);
  const auto below_tie = bits + splat(0x7fffU);
  if constexpr (kAvx512)
    return hn::MaskedAddOr(below_tie, hn::TestBit(bits, splat(0x10000U)), bits, splat(0x8000U));
  return below_tie + (hn::ShiftRight<16>(bits) & splat(1U));
}

// For storing as a T what came from float32 operands, whose NaNs may have any payload.
template <class T>
LUX_INLINE Floats storable(Floats v) {
  if constexpr (!std::is_same_v<T, hwy::bfloat16_t>) return v;
  return hn::IfThenElse(hn::IsNaN(v), splat(std::numeric_limits<float>::quiet_NaN()), v);
}

template <class T, class Used = Whole>
LUX_INLINE void store(Vector<T> v, T* to, Used used = {}) {
  const hn::Rebind<T, Tag<T>> narrow;
  hn::Vec<decltype(narrow)> result;
  if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    const auto bits = hn::ShiftRight<16>(round_to_bfloat16(v));
    result = hn::BitCast(narrow, hn::TruncateTo(hn::Rebind<uint16_t, Tag<T>>{}, bits));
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

// A Xeon core reaches its memory bandwidth only with help: it prefetches no stores, and little of one stream.
// The same help slows a Zen core down.
LUX_INLINE bool on_intel() {
#if HWY_ARCH_X86
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

// For an array that is walked in order. Make it outside the loop, so that the compiler takes the test out
// too.
template <size_t Bytes = 1024>
struct Prefetcher {
  bool helps = on_intel();

  LUX_INLINE void operator()(const void* at) const {
    if (helps) __builtin_prefetch(static_cast<const char*>(at) + Bytes);
  }
};

// Stores value(index, used) for each vector of `count` elements.
template <class T, class Value>
LUX_INLINE void generate(T* out, size_t count, const Value& value) {
  const Prefetcher prefetch_ahead;
  size_t done = 0;
  if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    const Tag<uint16_t> halves;
    const hn::Repartition<T, Tag<T>> tag;
    for (; done + 2 * kLanes<T> <= count; done += 2 * kLanes<T>) {
      prefetch_ahead(out + done);
      const auto even = hn::ShiftRight<16>(round_to_bfloat16(value(done, Alternate<false>{})));
      const auto odd = round_to_bfloat16(value(done, Alternate<true>{}));
      hn::StoreU(hn::BitCast(tag, hn::OddEven(hn::BitCast(halves, odd), hn::BitCast(halves, even))), tag,
                 out + done);
    }
  }
  for_vectors<T>(count - done, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    prefetch_ahead(out + done + i);
    store(value(done + i, used), out + done + i, used);
  });
}

// Converts between T and Wide<T>, in either direction.
template <class From, class To>
LUX_INLINE void copy_elements(const From* from, To* to, size_t count) {
  generate(to, count, [&](size_t i, auto used) LUX_INLINE_LAMBDA { return load(from + i, used); });
}

// term(index, used) for vector number Way of an even number from `index` on, where the order of T's is free.
template <class T, size_t Way, class Term>
LUX_INLINE auto in_any_order(size_t index, const Term& term) {
  if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    return term(index + Way / 2 * 2 * kLanes<T>, Alternate<Way % 2 == 1>{});
  } else {
    return term(index + Way * kLanes<T>, Whole{});
  }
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
