// The opening of one blob by a group of a GPU's threads, by math/polynomial/halving.hpp.
//
// A Group has kThreads, the index() of its blob, and this thread(). After meet() all see what each has
// written. raise(word, value) is an atomic maximum.
#pragma once

#include "backends/blob_layout.hpp"

namespace lux::blob {

template <class Group, class F, class Step>
LUX_INLINE void run_level(const Group& group, F* values, uint32_t level, const math::RootPair<F>* roots,
                          const Step& step) {
  LUX_NO_UNROLL
  for (uint32_t j = group.thread(); j < kElements / 2 >> level; j += Group::kThreads) {
    F *const first = values + (2 * j << level), *const second = first + (1 << level);
    F a = load_aligned<F>(first), b = load_aligned<F>(second);
    step(a, b, load_aligned<math::RootPair<F>>(roots + j));
    store_aligned(first, a);
    store_aligned(second, b);
  }
  group.meet();
}

// All of `task` is device memory. Its quotients are never empty, since the group works there. The group
// shares `fault`, which holds a complement, and the kBits elements of `zs`.
template <class Group, class F>
LUX_INLINE void open_in_group(const Group& group, const LuxOpenTask& task, const math::RootPair<F>* roots,
                              bool divides, F* zs, uint32_t& fault) {
  using Roots = math::RootPair<F>;
  using Integer = typename F::Integer;
  const uint32_t thread = group.thread();
  const auto* const elements = static_cast<const uint8_t*>(task.blobs.data) + group.index() * kBytes;
  F* const values = static_cast<F*>(task.quotients.data) + group.index() * kElements;
  if (thread == 0) fault = ~LUX_NO_FAULT;
  group.meet();
  if (thread < kBits) {
    const auto z = load_aligned<Integer>(static_cast<const F*>(task.zs) + group.index());
    zs[thread] = math::squared(F::from_integer(z), thread);
  }
  for (uint32_t i = thread; i < kElements; i += Group::kThreads) {
    Integer scalar;
    if (!read_element(elements + i * kElementBytes, scalar)) group.raise(&fault, ~i);
    store_aligned(values + i, F::residue(scalar));
  }
  group.meet();

  LUX_NO_UNROLL
  for (uint32_t level = 0; level < kBits; ++level) {
    run_level(group, values, level, roots,
              [&](F& a, F& b, const Roots& x) { math::halve(a, b, x, zs[level]); });
  }
  if (thread == 0) {  // It also takes the only pair of the next level.
    store_aligned(static_cast<F*>(task.ys) + group.index(), load_aligned<F>(values));
    store_aligned(values, F{});
    task.faults[group.index()] = ~fault;
  }
  LUX_NO_UNROLL
  for (uint32_t level = divides ? kBits : 0; level-- > 0;) {
    run_level(group, values, level, roots,
              [&](F& a, F& b, const Roots& x) { math::unhalve(a, b, x, zs[level]); });
  }
}

}  // namespace lux::blob
