// Control flow for code that is generic over a Word or a Field.
//
// Such a class may hold one value, or one per vector lane. Flow<T> has the loops that stay loops, the
// branches and look-ups that work on all lanes, and the calls that stay calls.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "math/flow_wgsl.hpp"
#include "math/word.hpp"

namespace lux::math {

LUX_INLINE bool any(uint64_t mask) { return mask != 0; }

// A constexpr table where both the host and a device can index it at run time.
template <const auto& Table>
LUX_INLINE const auto& stored() {
#ifdef __CUDA_ARCH__
  static __constant__ const std::remove_cvref_t<decltype(Table)> copy = Table;
  return copy;
#else
  return Table;
#endif
}

// body(std::integral_constant<size_t, i>) for each i below Count.
template <size_t Count, class Body>
LUX_INLINE constexpr void unrolled(Body&& body) {
  [&]<size_t... I>(std::index_sequence<I...>) LUX_INLINE_LAMBDA {
    (body(std::integral_constant<size_t, I>{}), ...);
  }(std::make_index_sequence<Count>{});
}

template <class Item, size_t N>
LUX_INLINE void put(std::array<Item, N>& array, uint32_t index, const Item& item) {
  array[index] = item;
}

// `index` is an Index, or a Word, which may differ from lane to lane.
template <class Item, size_t N>
LUX_INLINE const Item& look_up(const std::array<Item, N>& array, size_t index) {
  return array[index];
}

template <class T>
inline constexpr bool kIsWordArray = false;
template <size_t N>
inline constexpr bool kIsWordArray<std::array<uint64_t, N>> = true;

template <class T>
struct Flow {
  // A loop counter: the same in all lanes.
  using Index = uint32_t;

  // body(i) for each i below `count`, as a real loop. State crosses trips by assignment to outer variables.
  template <class Body>
  static LUX_INLINE void repeat(Index count, Body&& body) {
    LUX_NO_UNROLL
    for (Index i = 0; i < count; ++i) body(i);
  }

  // even() if `trip` is even, else odd().
  template <class Even, class Odd>
  static LUX_INLINE void alternate(Index trip, Even&& even, Odd&& odd) {
    if (trip % 2 == 0) {
      even();
    } else {
      odd();
    }
  }

  // Skips `body` if no lane needs it. The body must change only the lanes in `mask`.
  template <class Mask, class Body>
  static LUX_INLINE void rarely(const Mask& mask, Body&& body) {
    if (__builtin_expect(any(mask), 0)) body();
  }

  // Table[index], in all lanes.
  template <const auto& Table>
  static LUX_INLINE T constant(Index index) {
    return T(stored<Table>()[index]);
  }

  // The same, as an Index.
  template <const auto& Table>
  static LUX_INLINE Index index(Index at) {
    return stored<Table>()[at];
  }

  // Function(args...), for a function too large to repeat at each use. On a GPU a call's register moves take
  // the multiplier's time, so there the compiler chooses, unless the source defines LUX_SMALL_CODE first.
#ifdef __CUDA_ARCH__
  template <auto Function, class... Args>
#ifdef LUX_SMALL_CODE
  __noinline__
#endif
      static __device__ auto call(Args... args) {
    return Function(args...);
  }
#elif defined(LUX_WGSL)
  template <auto Function, class... Args>
  static LUX_INLINE auto call(const Args&... args) {
#ifdef LUX_SMALL_CODE
    return SharedCall<Function, Args...>::call(args...);
#else
    return Function(args...);
#endif
  }
#else
  template <auto Function, class... Args>
  static LUX_INLINE auto call(const Args&... args) {
    if constexpr (kIsWordArray<decltype(Function(args...))>) {
      // Read word by word, as it was written: a processor stalls on one wide load of narrow stores.
      auto words = outlined<Function>(args...);
      unrolled<std::tuple_size_v<decltype(words)>>([&](size_t i)
                                                       LUX_INLINE_LAMBDA { words[i] = settled(words[i]); });
      return words;
    } else {
      return outlined<Function>(args...);
    }
  }

  template <auto Function, class... Args>
  static LUX_OUTLINE auto outlined(const Args&... args) {
    return Function(args...);
  }
#endif

  // For put() and look_up().
  template <class Item, size_t N>
  using Array = std::array<Item, N>;
};

}  // namespace lux::math
