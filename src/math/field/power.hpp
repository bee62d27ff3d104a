// Powers with a constant exponent, over any Field.
#pragma once

#include <bit>

#include "math/field/limbs.hpp"

namespace lux::math {

// An addition chain. Step i squares slot source[i] squarings[i] times, multiplies it by slot factor[i], and
// keeps it in slot result[i]. Slot 0 is the base.
struct PowerPlan {
  static constexpr size_t kMostSteps = 192;

  std::array<uint32_t, kMostSteps> source{}, squarings{}, factor{}, result{};
  uint32_t steps = 0, slots = 1, last_squarings = 0;

  explicit constexpr PowerPlan(const Constant& exponent) : left_(exponent.bit_length()) {
    size_t runs = 0;
    for (size_t i = 0; i < left_; ++i) runs += exponent.bit(i) && !exponent.bit(i + 1) ? 1 : 0;
    if (runs > kOddPowers) {
      plan_windows(exponent);
    } else {
      plan_runs(exponent);
    }
  }

 private:
  static constexpr uint32_t kMostRuns = 18, kWindow = 5, kOddPowers = 1 << (kWindow - 1);

  size_t left_;  // the bits that are not yet planned
  uint32_t latest_ = 0;

  constexpr void step(uint32_t squared, uint32_t by, uint32_t into) {
    source[steps] = std::exchange(latest_, into);
    squarings[steps] = squared;
    factor[steps] = by;
    result[steps++] = into;
    slots = std::max(slots, into + 1);
  }

  // Passes over zeros, and says whether a one follows.
  constexpr bool reaches_one(const Constant& exponent) {
    for (; left_ > 0 && !exponent.bit(left_ - 1); --left_) ++last_squarings;
    return left_ > 0;
  }

  // For long runs of ones, as near a special prime. Doubling builds the leading run, and the runs met on the
  // way cover the others.
  constexpr void plan_runs(const Constant& exponent) {
    const auto ones_ahead = [&] {
      size_t ones = 0;
      while (ones < left_ && exponent.bit(left_ - 1 - ones)) ++ones;
      return ones;
    };
    std::array<uint32_t, kMostRuns> lengths{1};
    uint32_t runs = 1;
    const auto grow = [&](uint32_t run) {
      step(lengths[run], run, runs);
      lengths[runs] = lengths[runs - 1] + lengths[run];
      ++runs;
    };

    const size_t leading = ones_ahead();
    for (size_t bit = std::bit_width(leading) - 1; bit-- > 0;) {
      grow(runs - 1);
      if ((leading >> bit & 1) != 0) grow(0);
    }
    for (left_ -= leading; reaches_one(exponent);) {
      uint32_t run = runs - 1;
      while (lengths[run] > ones_ahead()) --run;
      step(std::exchange(last_squarings, 0) + lengths[run], run, runs);
      left_ -= lengths[run];
    }
  }

  // For any other exponent: a sliding window, where slot i is the power 2 i + 1.
  constexpr void plan_windows(const Constant& exponent) {
    step(0, 0, kOddPowers);
    for (uint32_t i = 1; i < kOddPowers; ++i) step(0, i == 1 ? 0 : kOddPowers, i);
    for (bool first = true; reaches_one(exponent); first = false) {
      uint32_t width = std::min<size_t>(kWindow, left_);
      while (!exponent.bit(left_ - width)) --width;
      left_ -= width;
      const auto slot = static_cast<uint32_t>((exponent >> (left_ + 1)).digits<1>(width - 1)[0]);
      if (first) {
        latest_ = slot;
      } else {
        step(std::exchange(last_squarings, 0) + width, slot, kOddPowers);
      }
    }
  }
};

template <const Constant& Exponent>
struct PowerTables {
  static constexpr PowerPlan kPlan{Exponent};
  static constexpr auto kSource = kPlan.source, kSquarings = kPlan.squarings, kFactor = kPlan.factor,
                        kResult = kPlan.result;
};

// Its time depends on the exponent alone.
template <const Constant& Exponent, class F>
LUX_INLINE F power(const F& base) {
  using Tables = PowerTables<Exponent>;
  using Loop = Flow<typename F::Limb>;
  constexpr uint32_t kSlots = Tables::kPlan.slots, kSteps = Tables::kPlan.steps,
                     kLastSquarings = Tables::kPlan.last_squarings;

  typename Loop::template Array<F, kSlots> slots;
  F value = base;
  const auto square_value = [&](const auto&) LUX_INLINE_LAMBDA { value = square(value); };
  put(slots, 0U, base);
  Loop::repeat(kSteps, [&](const auto& i) LUX_INLINE_LAMBDA {
    value = look_up(slots, Loop::template index<Tables::kSource>(i));
    Loop::repeat(Loop::template index<Tables::kSquarings>(i), square_value);
    value = value * look_up(slots, Loop::template index<Tables::kFactor>(i));
    put(slots, Loop::template index<Tables::kResult>(i), value);
  });
  if constexpr (kLastSquarings != 0) Loop::repeat(kLastSquarings, square_value);
  return value;
}

template <class Prime>
struct Exponents {
  static constexpr Constant kInverse = Prime::kModulus - 2;
  static constexpr Constant kRoot = (Prime::kModulus + 1) >> 2;
};

// A square root of `a`, if it has one.
template <class F>
LUX_INLINE F root_candidate(const F& a) {
  static_assert(F::Prime::kModulus.bit(1), "the modulus must be 3 mod 4");
  return power<Exponents<typename F::Prime>::kRoot>(a);
}

// 1 / a, and 0 for 0, by Fermat's theorem.
template <class F>
LUX_INLINE F inverse(const F& a) {
  return power<Exponents<typename F::Prime>::kInverse>(a);
}

}  // namespace lux::math
