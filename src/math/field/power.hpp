// Powers with a constant exponent, over any Field.
#pragma once

#include <bit>

#include "math/field/limbs.hpp"

namespace lux::math {

// An addition chain for exponents that are mostly long runs of ones, as those near a special prime are.
// Doubling builds the leading run, and the runs met on the way cover the others.
struct PowerPlan {
  static constexpr size_t kMostRuns = 18, kMostSteps = 192;

  // Step i squares squarings[i] times and multiplies by run factor[i]. Its result is run min(i + 1, runs).
  std::array<uint32_t, kMostSteps> squarings{}, factor{}, result{};
  uint32_t steps = 0, runs = 1, last_squarings = 0;

  explicit constexpr PowerPlan(const Constant& exponent) {
    size_t left = exponent.bit_length();
    const auto ones_ahead = [&] {
      size_t ones = 0;
      while (ones < left && exponent.bit(left - 1 - ones)) ++ones;
      return ones;
    };
    std::array<uint32_t, kMostRuns> lengths{1};
    const auto step = [&](uint32_t zeros, uint32_t run) {
      squarings[steps] = zeros + lengths[run];
      factor[steps] = run;
      result[steps++] = runs;
    };
    const auto grow = [&](uint32_t run) {
      step(0, run);
      lengths[runs] = lengths[runs - 1] + lengths[run];
      ++runs;
    };

    const size_t leading = ones_ahead();
    for (size_t bit = std::bit_width(leading) - 1; bit-- > 0;) {
      grow(runs - 1);
      if ((leading >> bit & 1) != 0) grow(0);
    }
    for (left -= leading; left > 0;) {
      if (!exponent.bit(left - 1)) {
        ++last_squarings;
        --left;
        continue;
      }
      uint32_t run = runs - 1;
      while (lengths[run] > ones_ahead()) --run;
      step(std::exchange(last_squarings, 0), run);
      left -= lengths[run];
    }
  }
};

template <const Constant& Exponent>
struct PowerTables {
  static constexpr PowerPlan kPlan{Exponent};
  static constexpr auto kSquarings = kPlan.squarings, kFactor = kPlan.factor, kResult = kPlan.result;
};

// Its time depends on the exponent alone.
template <const Constant& Exponent, class F>
LUX_INLINE F power(const F& base) {
  using Tables = PowerTables<Exponent>;
  using Loop = Flow<typename F::Limb>;
  constexpr uint32_t kRuns = Tables::kPlan.runs, kSteps = Tables::kPlan.steps,
                     kLastSquarings = Tables::kPlan.last_squarings;

  typename Loop::template Array<F, kRuns + 1> runs;
  F value = base;
  const auto square_value = [&](const auto&) LUX_INLINE_LAMBDA { value = square(value); };
  put(runs, 0U, base);
  Loop::repeat(kSteps, [&](const auto& i) LUX_INLINE_LAMBDA {
    Loop::repeat(Loop::template index<Tables::kSquarings>(i), square_value);
    value = value * look_up(runs, Loop::template index<Tables::kFactor>(i));
    put(runs, Loop::template index<Tables::kResult>(i), value);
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
