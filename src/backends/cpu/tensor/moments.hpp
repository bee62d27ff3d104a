// The maximum and accurate sums along a row, for softmax, attention and the norms.
#pragma once

#include <algorithm>

#include "backends/cpu/tensor/functions.hpp"

namespace lux::cpu::LUX_LEVEL {

// The rows that go through each pass together. Short ones then hide each other's latency, and share one
// vector for what is computed once a row.
constexpr size_t rows_per_batch(size_t length) { return std::clamp(2048 / length, size_t{1}, kLanes<float>); }

// In every lane. It may miss a NaN, and then other elements too.
template <class T>
LUX_INLINE Floats row_maximum(const T* in, size_t length) {
  constexpr size_t kStep = 4 * kLanes<T>;
  const Floats lowest = splat(-kInfinity);
  Floats top = lowest;
  size_t done = 0;
  for (; done + kStep <= length; done += kStep) {
    const auto term = [&](size_t i, auto used) LUX_INLINE_LAMBDA { return load(in + i, used); };
    const Floats first = hn::Max(in_any_order<T, 0>(done, term), in_any_order<T, 1>(done, term));
    top =
        hn::Max(top, hn::Max(first, hn::Max(in_any_order<T, 2>(done, term), in_any_order<T, 3>(done, term))));
  }
  for_vectors<T>(length - done, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    top = hn::Max(top, padded(load(in + done + i, used), used, lowest));
  });
  return hn::MaxOfLanes(Tag<T>{}, top);
}

struct Moments {
  float sum, squares;
};

// The sums of term(index, used) and of its square over `count` elements, which are taken in the order that
// suits T. A float adds at most 20 terms in a row, and a double the rest.
template <class T, class Term>
LUX_INLINE Moments moments(size_t count, const Term& term) {
  constexpr size_t kWays = 4, kStep = kWays * kLanes<float>, kBlock = 16 * kStep;
  const Floats zero = splat(0.0F);
  double sum = 0, squares = 0;
  for (size_t i = 0; i < count; i += kBlock) {
    const size_t end = std::min(count, i + kBlock);
    Floats firsts[kWays] = {zero, zero, zero, zero}, seconds[kWays] = {zero, zero, zero, zero};
    const auto add = [&](size_t way, Floats value) LUX_INLINE_LAMBDA {
      firsts[way] = firsts[way] + value;
      seconds[way] = hn::MulAdd(value, value, seconds[way]);
    };
    size_t next = i;
    for (; next + kStep <= end; next += kStep) {
      add(0, in_any_order<T, 0>(next, term));
      add(1, in_any_order<T, 1>(next, term));
      add(2, in_any_order<T, 2>(next, term));
      add(3, in_any_order<T, 3>(next, term));
    }
    for_vectors<float>(end - next, [&](size_t j, auto used) LUX_INLINE_LAMBDA {
      add(0, padded(term(next + j, used), used, zero));
    });
    sum += hn::ReduceSum(Tag<float>{}, firsts[0] + firsts[1] + (firsts[2] + firsts[3]));
    squares += hn::ReduceSum(Tag<float>{}, seconds[0] + seconds[1] + (seconds[2] + seconds[3]));
  }
  return {static_cast<float>(sum), static_cast<float>(squares)};
}

}  // namespace lux::cpu::LUX_LEVEL
