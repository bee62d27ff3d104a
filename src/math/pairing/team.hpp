// Where the six coefficients of an Fp12 element live. A formula says what each *place*, 0 to 5, computes, and
// a Team runs the places one after another, or side by side in the lanes of a vector or a warp.
//
//   Each<T>                  a T for each place
//   each(body)               body(place) for each; of what it writes, it touches only its own place
//   place.own(x)             its T
//   place.from(x, sources)   that of the place that octal digit `place` of `sources` names
//   place.rotated(x, y, n)   that of place - n in x, or below n that of place - n + 6 in y
//   place.pick(places, f, g) f() if the place's bit is set in `places`, else g()
//   place.needed(places, f)  f(), which the other places may leave out
#pragma once

#include <bit>

#include "math/field/limbs.hpp"

namespace lux::math {

inline constexpr uint32_t kPlaces = 6, kEvenPlaces = 0b010101, kOddPlaces = 0b101010;

// Sources.
LUX_INLINE constexpr uint32_t all_from(uint32_t place) { return 0111111 * place; }
LUX_INLINE constexpr uint32_t rotation(uint32_t by) {
  constexpr uint64_t kTwice = 0543210543210;
  return static_cast<uint32_t>(kTwice >> 3 * (kPlaces - by)) & 0777777;
}

// The last `count` places.
LUX_INLINE constexpr uint32_t last_places(uint32_t count) { return 077 << (kPlaces - count) & 077; }

// One after another, so a lane Field holds a whole element in each lane.
struct InTurn {
  template <class T>
  using Each = std::array<T, kPlaces>;

  struct Place {
    uint32_t index;

    template <class All>
    LUX_INLINE auto& own(All& x) const {
      return x[index];
    }
    template <class T>
    LUX_INLINE const T& from(const Each<T>& x, uint32_t sources) const {
      return x[sources >> 3 * index & 7];
    }
    template <class T>
    LUX_INLINE const T& rotated(const Each<T>& x, const Each<T>& y, uint32_t by) const {
      return index >= by ? x[index - by] : y[index + kPlaces - by];
    }
    template <class Set, class Clear>
    LUX_INLINE auto pick(uint32_t places, const Set& if_set, const Clear& if_clear) const {
      return (places >> index & 1) != 0 ? if_set() : if_clear();
    }
    template <class Body>
    LUX_INLINE void needed(uint32_t places, const Body& body) const {
      if ((places >> index & 1) != 0) body();
    }
  };

  template <class Body>
  static LUX_INLINE void each(const Body& body) {
    LUX_NO_UNROLL
    for (uint32_t index = 0; index < kPlaces; ++index) body(Place{index});
  }
};

// Side by side. The Machine has a Limb, and
//   mask(places)          set in the lanes of those places
//   lanes(sources)        the lane that each reads
//   fetch(limb, lanes)    the limb of that lane; or fetch_whole(value, lanes), for all limbs at once
template <class Machine>
struct SideBySide {
  using Limb = typename Machine::Limb;
  template <class T>
  using Each = T;

  template <class T>
  static LUX_INLINE T fetched(const T& x, const Limb& lanes) {
    if constexpr (requires { Machine::fetch_whole(x, lanes); }) {
      return Machine::fetch_whole(x, lanes);
    } else {
      auto limbs = std::bit_cast<Limbs<Limb, sizeof(T) / sizeof(Limb)>>(x);
      unrolled<sizeof(T) / sizeof(Limb)>(
          [&](size_t i) LUX_INLINE_LAMBDA { limbs[i] = Machine::fetch(limbs[i], lanes); });
      return std::bit_cast<T>(limbs);
    }
  }

  struct Place {
    template <class T>
    LUX_INLINE T& own(T& x) const {
      return x;  // NOLINT(bugprone-return-const-ref-from-parameter): no temporary binds to it
    }
    template <class T>
    LUX_INLINE T from(const T& x, uint32_t sources) const {
      return fetched(x, Machine::lanes(sources));
    }
    template <class T>
    LUX_INLINE T rotated(const T& x, const T& y, uint32_t by) const {
      return by == 0 ? x : from(select(Machine::mask(last_places(by)), y, x), rotation(by));
    }
    template <class Set, class Clear>
    LUX_INLINE auto pick(uint32_t places, const Set& if_set, const Clear& if_clear) const {
      return select(Machine::mask(places), if_set(), if_clear());
    }
    template <class Body>
    LUX_INLINE void needed(uint32_t, const Body& body) const {
      body();
    }
  };

  template <class Body>
  static LUX_INLINE void each(const Body& body) {
    body(Place{});
  }
};

}  // namespace lux::math
