// The level's widest Montgomery Field, and one interface over it and MontgomeryField<Prime, uint64_t>.
//
// An element is "stored" as the C API has it. transpose_words.hpp moves such words to and from lanes.
#pragma once

#include "backends/cpu/transpose_words.hpp"
#include "math/curve/curve.hpp"
#include "math/field/lane_montgomery.hpp"

namespace lux::cpu::LUX_LEVEL {

using WideLimb = std::conditional_t<kHasLaneField, LaneLimb, uint64_t>;

// It has kLanes<WideLimb> lanes.
template <class Prime>
using WideField = std::conditional_t<kHasLaneField, math::LaneMontgomery<Prime, LaneRadix>,
                                     math::MontgomeryField<Prime, uint64_t>>;

// Below, a T is either Field, a Quadratic of one, or an Affine of any of those.
template <class T>
struct Stored {
  using Limb = typename T::Limb;
  static constexpr size_t kWords = T::kLimbs;
};

template <template <class> class Pair, class Part>
struct Stored<Pair<Part>> {
  using Limb = typename Stored<Part>::Limb;
  using Half = Part;
  static constexpr size_t kWords = 2 * Stored<Part>::kWords;
};

template <class T>
using StoredWords = math::Limbs<typename Stored<T>::Limb, Stored<T>::kWords>;

// How words stand for an element.
enum class Form {
  kStored,  // Stored, and below the modulus.
  kScaled,  // The Field's own form, below the modulus. It is the cheapest. Stored words or an integer read so
            // give a fixed multiple of their value, which a linear map and writing them back undo.
};

template <class T, Form How = Form::kStored>
LUX_INLINE T from_words(const StoredWords<T>& words) {
  if constexpr (requires { typename Stored<T>::Half; }) {
    using Half = typename Stored<T>::Half;
    constexpr size_t kHalf = Stored<Half>::kWords;
    return {from_words<Half, How>(math::part<kHalf>(words)),
            from_words<Half, How>(math::part<kHalf, kHalf>(words))};
  } else if constexpr (std::is_integral_v<typename T::Limb>) {
    return {words};
  } else {
    return How == Form::kStored ? T::from_stored(words) : T::from_limbs(words);
  }
}

// The same for a prime Field, and words that need not be below the modulus.
template <class F, Form How = Form::kStored>
LUX_INLINE F from_any_words(const StoredWords<F>& words) {
  if constexpr (std::is_integral_v<typename F::Limb>) {
    return {F::residue(words)};
  } else {
    return How == Form::kStored ? F::from_stored(words) : F::from_any_limbs(words);
  }
}

template <Form How = Form::kStored, class T>
LUX_INLINE StoredWords<T> to_words(const T& value) {
  if constexpr (requires { typename Stored<T>::Half; }) {
    const auto& [first, second] = value;
    const auto low = to_words<How>(first), high = to_words<How>(second);
    return math::make_array<Stored<T>::kWords>(
        [&](size_t i) LUX_INLINE_LAMBDA { return (i < low.size() ? low : high)[i % low.size()]; });
  } else if constexpr (std::is_integral_v<typename T::Limb>) {
    return value.limbs;
  } else {
    return How == Form::kStored ? to_stored(value) : to_limbs(value);
  }
}

// As load_words() and store_words(), for an array of T.
template <class T, Form How = Form::kStored>
LUX_INLINE T load_lanes(const void* items, size_t count = kLanes<typename Stored<T>::Limb>) {
  return from_words<T, How>(load_words<typename Stored<T>::Limb, Stored<T>::kWords>(items, count));
}

template <Form How = Form::kStored, class T>
LUX_INLINE void store_lanes(void* items, const T& value, size_t count = kLanes<typename Stored<T>::Limb>) {
  store_words(items, to_words<How>(value), count);
}

// In every lane, the value of `one`, which has uint64_t limbs.
template <class T, class One>
T broadcast(const One& one) {
  const auto words = to_words(one);
  return from_words<T>(
      math::make_array<Stored<T>::kWords>([&](size_t i) { return typename Stored<T>::Limb(words[i]); }));
}

}  // namespace lux::cpu::LUX_LEVEL
