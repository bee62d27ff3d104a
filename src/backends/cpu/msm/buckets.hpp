// Sums of points, by affine additions that share an inversion: 5 products and a square each.
//
// A bucket holds at most one point. The next one to come takes it away into the batch, and their sum later
// comes to the bucket like any other point. So no addition waits for another, however the points are spread:
// those of a single bucket are summed as a tree.
#pragma once

#include <vector>

#include "backends/cpu/msm/item.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

template <class Curve>
class Buckets {
  using F = Field<Curve>;

 public:
  // All empty.
  explicit Buckets(size_t count) : items_(round_up(count, kWidth)), full_(count), steps_(kSteps) {}

  void prefetch(uint32_t bucket) const {
    for (size_t i = 0; i < sizeof(Item<Curve>); i += 64) __builtin_prefetch(&items_[bucket].words[i / 8]);
  }

  LUX_INLINE void add(uint32_t bucket, const Item<Curve>& point) {
    place(bucket, point);
    while (step_count_ == kSteps) finish_batch();
  }

  // Does the additions that have begun. Their sums may begin others, in buckets that had several points.
  void flush() {
    if (waiting_ != 0) begin_step();
    if (step_count_ != 0) finish_batch();
    while (step_count_ == kSteps) finish_batch();
  }

  // Until each bucket holds its sum.
  void settle() {
    while (waiting_ != 0 || step_count_ != 0) flush();
  }

  // An empty bucket stands for infinity.
  bool is_full(uint32_t bucket) const { return full_[bucket] != 0; }
  const Item<Curve>& operator[](uint32_t bucket) const { return items_[bucket]; }

 private:
  static constexpr uint32_t kNowhere = UINT32_MAX;
  using Targets = std::array<uint32_t, kWidth>;

  // An addition in each lane.
  struct Step {
    WidePoint<Curve> p;
    F other_x, run;
    F slope;  // Until the inversion, the rise times the runs of the earlier steps.
    Targets targets;
  };
  static constexpr size_t kSteps = std::min<size_t>(1024 / kWidth, (size_t{384} << 10) / sizeof(Step));

  // Whether the bucket is full is unpredictable, so nothing here branches on it.
  LUX_INLINE void place(uint32_t bucket, const Item<Curve>& point) {
    const size_t lane = waiting_, pairs = full_[bucket];
    const std::array<Item<Curve>*, 2> places{&items_[bucket], &seconds_[lane]};
    firsts_[lane] = *places[0];
    *places[pairs] = point;
    targets_[lane] = bucket;
    full_[bucket] = pairs ^ 1;
    waiting_ = lane + pairs;
    if (lane + pairs == kWidth) begin_step();
  }

  LUX_OUTLINE void begin_step() {
    for (size_t lane = waiting_; lane < kWidth; ++lane) {
      firsts_[lane] = firsts_[0];
      seconds_[lane] = seconds_[0];
      targets_[lane] = kNowhere;
    }
    waiting_ = 0;
    if (step_count_ == 0) runs_ = F::template constant<math::kOne>();
    Step& step = steps_[step_count_++];
    WidePoint<Curve> q;
    load_items(step.p, firsts_.data());
    load_items(q, seconds_.data());
    step.targets = targets_;
    step.other_x = q.x;
    step.run = q.x - step.p.x;
    if (const WideLimb same_x = is_zero(step.run); any(same_x)) {
      step.slope = tangents(step, q.y - step.p.y, same_x) * runs_;
    } else {
      step.slope = (q.y - step.p.y) * runs_;
    }
    runs_ = runs_ * step.run;
  }

  // Gives the rise and mends the run, for lanes with equal points. Those with opposite ones go nowhere.
  static LUX_OUTLINE F tangents(Step& step, const F& rise, WideLimb same_x) {
    using namespace math;
    const WideLimb equal = same_x & is_zero(rise) & ~is_zero(step.p.y);
    const auto opposite = lanes_of<WideLimb>(same_x & ~equal);
    for (size_t lane = 0; lane < kWidth; ++lane) step.targets[lane] |= static_cast<uint32_t>(opposite[lane]);
    step.run = select(same_x, select(equal, step.p.y, F::template constant<kOne>()), step.run);
    if (!any(equal)) return rise;
    const F xx = square(step.p.x);
    F half_rise = xx + half(xx);
    if constexpr (kHasA<Curve>) half_rise = half_rise + half(F::template constant<Curve::kA>());
    return select(equal, half_rise, rise);
  }

  LUX_OUTLINE void finish_batch() {
    const size_t count = std::exchange(step_count_, 0);
    F inverse = inverse_var(runs_);
    for (size_t i = count; i-- > 0;) {
      steps_[i].slope = steps_[i].slope * inverse;
      inverse = inverse * steps_[i].run;
    }
    // The sums begin at most as many steps as they came from, so those overwrite only finished ones. The next
    // step's x does not depend on this one's y, and hides its latency.
    const auto find_x = [](Step& step) { step.other_x = square(step.slope) - (step.p.x + step.other_x); };
    find_x(steps_[0]);
    for (size_t i = 0; i < count; ++i) {
      const Step& step = steps_[i];
      const Targets targets = step.targets;
      const F drop = step.slope * (step.p.x - step.other_x);
      if (i + 1 < count) find_x(steps_[i + 1]);
      std::array<Item<Curve>, kWidth> sums;
      store_items(sums.data(), {step.other_x, drop - step.p.y});
      for (size_t lane = 0; lane < kWidth; ++lane) {
        if (targets[lane] != kNowhere) place(targets[lane], sums[lane]);
      }
    }
  }

  Scratch<Item<Curve>> items_;
  std::vector<uint8_t> full_;

  // The pairs for the next step.
  alignas(64) std::array<Item<Curve>, kWidth> firsts_, seconds_;
  Targets targets_{};
  size_t waiting_ = 0;

  Scratch<Step> steps_;
  size_t step_count_ = 0;
  F runs_;  // the product of the steps' runs
};

}  // namespace lux::cpu::LUX_LEVEL::msm
