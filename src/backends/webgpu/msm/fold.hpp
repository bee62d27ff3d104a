// The kernels that add sums to sums: from heads to buckets, and from those to the result.
#pragma once

#include "backends/webgpu/msm/steps.hpp"

namespace lux::webgpu::msm {

// Sum number `target` takes in `count` others, which lie `step` apart.
struct Addends {
  uint32_t target, first, step, count;
};

// A bucket and its heads are the leaves of a tree. On one level the nodes lie `step` leaves apart, and the
// thread of a node's second child adds the others to the first.
struct MergeLevel {
  static constexpr uint32_t kChildren = 8;

  Spans spans;
  uint32_t step;

  Addends addends(uint32_t thread) const {
    const uint32_t length = spans.length(), total = spans.total();
    if (thread * length >= total) return {};
    const uint32_t bucket = spans.entries.list[thread * length].bucket;
    const uint32_t leaf = thread - spans.entries.starts[bucket] / length;
    if (leaf % (kChildren * step) != step) return {};
    uint32_t count = 1;
    LUX_NO_UNROLL
    for (; count < kChildren - 1; ++count) {
      const uint32_t at = (thread + count * step) * length;
      if (at >= total || spans.entries.list[at].bucket != bucket) break;
    }
    const uint32_t head = spans.buckets + thread;
    return {leaf == step ? bucket : head - step, head, step, count};
  }
};

struct FoldStep {
  Buckets buckets;
  uint32_t half_bits;

  Addends addends(uint32_t thread) const {
    const uint32_t items = buckets.sets() << half_bits;
    const uint32_t target = buckets.fold_target(half_bits, thread / items, thread % items);
    return {target, target + (1U << half_bits), 0, target != Buckets::kNone ? 1U : 0};
  }
};

// One kernel serves both, since the addition is most of its code. It folds if merge.step is 0.
template <class Curve>
struct AddSums {
  Sum<Curve>* sums;
  MergeLevel merge;
  FoldStep fold;

  void operator()(uint32_t thread) const {
    const Addends addends = merge.step != 0 ? merge.addends(thread) : fold.addends(thread);
    if (addends.count == 0) return;
    auto sum = load_aligned<Sum<Curve>>(sums + addends.target);
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < addends.count; ++i)
      math::add_var<Curve>(sum, load_aligned<Sum<Curve>>(sums + (addends.first + i * addends.step)));
    store_aligned(sums + addends.target, sum);
  }
};

// Copies the folded parts side by side, 16 bytes to a thread.
struct GatherParts {
  struct alignas(16) Quad {
    uint32_t words[4];
  };

  Buckets buckets;
  Quad* folded;
  uint32_t quads;  // of a sum

  void operator()(uint32_t item) const {
    const uint32_t part = item / quads, parts = buckets.bits() + 1;
    folded[item] = static_cast<const Quad*>(
        buckets.sums)[buckets.folded_bucket(part / parts, part % parts) * quads + item % quads];
  }
};

enum class Chain : uint32_t {
  kWindow,  // A thread weighs a set's parts, and leaves the total in the first.
  kSum,     // It weighs the totals of a sum's windows.
  kRow,     // It takes a point of the table to the next row.
};

// The steps that are long chains of doublings.
template <class Curve>
struct Double {
  Chain chain;
  Windows windows;
  Sum<Curve>* folded;
  const Point<Curve>* points;
  void* results;  // Jacobian

  void operator()(uint32_t item) const {
    using Calls = math::Flow<uint32_t>;
    Sum<Curve> sum{};
    const auto twice = [&](uint32_t times = 1) { sum = Calls::call<doubled>(sum, times); };
    const auto add = [&](const Sum<Curve>* part) {
      sum = Calls::call<plus>(sum, load_aligned<Sum<Curve>>(part));
    };
    if (chain == Chain::kWindow) {
      const uint32_t window = item % windows.count;
      weigh_window(windows, window, folded + (item - window) * windows.widest(), twice, add);
      store_aligned(folded + item * windows.widest(), sum);
      return;
    }
    if (chain == Chain::kSum) {
      for (uint32_t window = windows.count; window-- > 0;) {
        twice(windows.width(window));
        add(folded + (item * windows.count + window) * windows.widest());
      }
    } else {
      sum = to_xyzz(load_aligned<Point<Curve>>(points + item * windows.rows));
      twice(windows.row_bits);
    }
    const auto result = to_jacobian(sum);
    store_aligned(static_cast<uint8_t*>(results) + item * sizeof result, result);
  }

 private:
  static Sum<Curve> doubled(Sum<Curve> sum, uint32_t times) {
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < times; ++i) sum = math::twice<Curve>(sum);
    return sum;
  }

  static Sum<Curve> plus(Sum<Curve> sum, const Sum<Curve>& other) {
    math::add_var<Curve>(sum, other);
    return sum;
  }
};

}  // namespace lux::webgpu::msm
