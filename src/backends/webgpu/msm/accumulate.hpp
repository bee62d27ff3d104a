// The kernels that turn scalars into digits, and add the sorted entries to their buckets.
#pragma once

#include "backends/webgpu/msm/steps.hpp"

namespace lux::webgpu::msm {

template <class Curve>
struct CutScalars {
  static constexpr uint32_t kThreads = 256;

  const Point<Curve>* points;
  ScalarRows scalars;
  Windows windows;
  uint32_t* digits;

  void operator()(uint32_t item) const {
    const uint32_t sum = item / scalars.terms, i = item % scalars.terms, bits = windows.widest() - 1;
    const auto k = read_signed<Curve, uint32_t>(scalars.bytes + item * LUX_SCALAR_BYTES, scalars.form,
                                                scalars.in_subgroup);
    cut_scalar<Curve>(
        k, points + i * windows.rows, windows, [&](uint32_t row, uint32_t window, SignedDigit digit) {
          const uint32_t set = sum * windows.count + window;
          digits[(set * windows.rows + row) * scalars.terms + i] =
              digit.magnitude == 0 ? 0 : ((set << bits) + digit.magnitude) | (digit.negative ? kNegative : 0);
        });
  }
};

template <class Curve>
struct Accumulate {
  static constexpr uint32_t kThreads = 128;

  const Point<Curve>* points;
  Spans spans;
  Sum<Curve>* sums;

  void operator()(uint32_t thread) const {
    const uint32_t length = spans.length(), first = thread * length,
                   end = std::min(first + length, spans.total());
    if (first >= end) return;
    uint32_t bucket = spans.entries.list[first].bucket;
    const bool is_head = spans.entries.starts[bucket] != first;
    uint32_t target = is_head ? spans.buckets + thread : bucket;
    Sum<Curve> sum = is_head ? Sum<Curve>{} : load_aligned<Sum<Curve>>(sums + target);
    LUX_NO_UNROLL
    for (uint32_t at = first; at < end; ++at) {
      const Entry entry = spans.entries.list[at];
      if (entry.bucket != bucket) {
        store_aligned(sums + target, sum);
        target = bucket = entry.bucket;
        sum = load_aligned<Sum<Curve>>(sums + target);
      }
      add(sum, at);
    }
    store_aligned(sums + target, sum);
  }

 private:
  Point<Curve> point_at(uint32_t at) const {
    const uint32_t point = spans.entries.list[at].point;
    return negated_if(0 - (point >> 31), load_aligned<Point<Curve>>(points + (point & ~kNegative)));
  }

  // A thread that skipped the products for an empty bucket would stay out of step with its neighbours' calls.
  // So it takes them too, on an x that calls for no tangent, and then reads the point again.
  void add(Sum<Curve>& sum, uint32_t at) const {
    using F = decltype(sum.x);
    const Point<Curve> point = point_at(at);
    if (is_infinity(point) != 0) return;  // a row of a point of even order
    const uint32_t empty = is_zero(sum.zz);
    sum.x = select(empty, F::template constant<math::kOne>(), sum.x);
    sum = math::finite_sum_var<Curve>(sum, point);
    if (empty != 0) sum = to_xyzz(point_at(at));
  }
};

}  // namespace lux::webgpu::msm
