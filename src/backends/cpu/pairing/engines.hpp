// The ways in which a thread holds Fp12 elements. An Engine has a Field and a Team, and works on kElements
// elements at once, each with the lines of kPairs pairs. Those fill the Field's lanes, in one way or the
// other.
#pragma once

#include "backends/cpu/wide_field.hpp"
#include "math/pairing/miller.hpp"

namespace lux::cpu::LUX_LEVEL {

// An element as the C API holds it.
template <class Pairing>
using StoredValue = std::array<math::StoredField<typename Pairing::G2, uint64_t>, math::kPlaces>;

// An element in each lane.
template <class Pairing, class Field>
struct ElementLanes {
  using Fp = Field;
  using Team = math::InTurn;
  using F = math::Quadratic<Fp>;
  using Value = Team::Each<F>;
  using Limb = typename Fp::Limb;
  static constexpr size_t kElements = kLanes<Limb>, kPairs = 1;

  [[gnu::noinline]] static void load(Value& f,
                                     const std::array<const StoredValue<Pairing>*, kElements>& from) {
    Team::each([&](Team::Place k) {
      k.own(f) = from_words<F>(load_each<Limb, Stored<F>::kWords>(
          [&](size_t lane) { return &(*from[lane])[math::stored_position(k.index)]; }));
    });
  }

  [[gnu::noinline]] static void store(const std::array<StoredValue<Pairing>*, kElements>& to,
                                      const Value& f) {
    Team::each([&](Team::Place k) {
      store_each([&](size_t lane) { return &(*to[lane])[math::stored_position(k.index)]; },
                 to_words(k.own(f)));
    });
  }

  static void times_lines(Value& f, const math::Line<Fp>& line, size_t) {
    math::times_line<Pairing, Fp, Team>(f, [&](uint32_t t, uint32_t i) -> const Fp& { return line[t][i]; });
  }
};

// Lanes 0 to 5 are the places. The rest follow place 0.
struct PlaceLanes {
  using Limb = LaneLimb;

  static LUX_INLINE Limb mask(uint32_t places) { return math::low_bit_mask(shifted(places, 1)); }
  static LUX_INLINE Limb lanes(uint32_t sources) { return shifted(sources, 3) & Limb(7); }
  static LUX_INLINE Limb fetch(Limb limb, Limb lanes) {
    return hn::TableLookupLanes(limb.v, hn::IndicesFromVec(Limb::Tag{}, lanes.v));
  }

 private:
  static LUX_INLINE Limb shifted(uint64_t digits, uint64_t bits) {
    return std::bit_cast<Limb>(math::make_array<Limb::kCount>(
        [&](size_t lane) LUX_INLINE_LAMBDA { return digits >> (lane < math::kPlaces ? lane * bits : 0); }));
  }
};

// One element across the lanes, which gives its result several times sooner.
template <class Pairing, class Field>
struct CoefficientLanes {
  using Fp = Field;
  using Team = math::SideBySide<PlaceLanes>;
  using Value = math::Quadratic<Fp>;
  using Limb = typename Fp::Limb;
  static constexpr size_t kElements = 1, kPairs = kLanes<Limb>;

  [[gnu::noinline]] static void load(Value& f, const std::array<const StoredValue<Pairing>*, 1>& from) {
    f = from_words<Value>(load_each<Limb, Stored<Value>::kWords>(
        [&](size_t lane) { return &(*from[0])[lane < math::kPlaces ? math::stored_position(lane) : 0]; }));
  }

  [[gnu::noinline]] static void store(const std::array<StoredValue<Pairing>*, 1>& to, const Value& f) {
    typename StoredValue<Pairing>::value_type spare;
    store_each(
        [&](size_t lane) { return lane < math::kPlaces ? &(*to[0])[math::stored_position(lane)] : &spare; },
        to_words(f));
  }

  static void times_lines(Value& f, const math::Line<Fp>& lines, size_t count) {
    for (size_t lane = 0; lane < count; ++lane) {
      math::times_line<Pairing, Fp, Team>(f, [&](uint32_t t, uint32_t i) LUX_INLINE_LAMBDA {
        return Team::fetched(lines[t][i], Limb(lane));
      });
    }
  }
};

// For many elements, and for few.
template <class Pairing>
using WideEngine = ElementLanes<Pairing, WideField<typename Pairing::Base>>;
template <class Pairing>
using NarrowEngine =
    std::conditional_t<(kLanes<WideLimb> >= math::kPlaces),
                       CoefficientLanes<Pairing, WideField<typename Pairing::Base>>,
                       ElementLanes<Pairing, math::MontgomeryField<typename Pairing::Base, uint64_t>>>;

}  // namespace lux::cpu::LUX_LEVEL
