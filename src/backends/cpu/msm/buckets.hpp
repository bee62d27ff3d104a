// Sums of points, by affine additions that share an inversion: 5 products and a square each.
//
// A bucket holds at most one point. The next one to come takes it away into the batch, and their sum later
// comes to the bucket like any other point. So no addition waits for another, however the points are spread:
// those of a single bucket are summed as a tree.
#pragma once

#include <span>

#include "backends/cpu/msm/item.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

struct Entry {
  uint32_t bucket, point;
};

template <class Curve>
class Buckets {
  using F = Field<Curve>;

 public:
  // All empty.
  explicit Buckets(size_t count) : items_(round_up(count, kWidth)), full_(count), steps_(kSteps) {
    std::fill_n(full_.data(), count, false);
  }

  LUX_OUTLINE void add(uint32_t bucket, const Item<Curve>& point) {
    waiting_ = place(waiting_, bucket, point);
    if (waiting_ == kWidth) advance();
  }

  // Each entry names one of `points`.
  LUX_OUTLINE void add(std::span<const Entry> entries, const Item<Curve>* points) {
    constexpr size_t kAhead = 16;
    size_t waiting = waiting_;
    for (size_t i = 0; i < entries.size(); ++i) {
      prefetch<sizeof(Item<Curve>)>(&items_[entries[std::min(i + kAhead, entries.size() - 1)].bucket]);
      waiting = place(waiting, entries[i].bucket, points[entries[i].point]);
      if (waiting != kWidth) continue;
      advance();
      waiting = waiting_;
    }
    waiting_ = waiting;
  }

  // Does the additions that have begun. Their sums may begin others, in buckets that had several points.
  void flush() {
    for (size_t lane = waiting_; lane % kWidth != 0; ++lane) {
      copy(firsts_[lane], firsts_[0]);
      copy(seconds_[lane], seconds_[0]);
      targets_[lane] = kNowhere;
    }
    if (waiting_ != 0) begin_step();
    if (step_count_ != 0) finish_batch();
    while (step_count_ == kSteps) finish_batch();
  }

  // Until each bucket holds its sum.
  void settle() {
    while (waiting_ != 0 || step_count_ != 0) flush();
  }

  // An empty bucket stands for infinity.
  bool is_full(uint32_t bucket) const { return full_[bucket]; }
  const Item<Curve>& operator[](uint32_t bucket) const { return items_[bucket]; }

 private:
  static constexpr uint32_t kNowhere = UINT32_MAX;
  using Targets = std::array<uint32_t, kWidth>;

  // q += p, in each lane.
  struct Step {
    WidePoint<Curve> p, q;
    F run;
    Targets targets;

    // In place of q.y. Until the inversion it is the rise, times the runs of the earlier steps.
    F& slope() { return q.y; }
  };
  static constexpr size_t kTogether = 4;
  // Enough additions to hide their inversion, in a part of the L2 cache.
  static constexpr size_t kSteps = std::min<size_t>(1024 / kWidth, (size_t{384} << 10) / sizeof(Step));

  // Gives the pairs that wait after it. Whether the bucket is full is unpredictable, so it does not branch.
  LUX_INLINE size_t place(size_t waiting, uint32_t bucket, const Item<Curve>& point) {
    const bool pairs = std::exchange(full_[bucket], !full_[bucket]);
    const auto own = std::bit_cast<uintptr_t>(&items_[bucket]),
               second = std::bit_cast<uintptr_t>(&seconds_[waiting]);
    copy(firsts_[waiting], items_[bucket]);
    copy(*std::bit_cast<Item<Curve>*>(math::choose(0 - uintptr_t{pairs}, second, own)), point);
    targets_[waiting] = bucket;
    return waiting + pairs;
  }

  void advance() {
    begin_step();
    while (step_count_ == kSteps) finish_batch();
  }

  // Takes a pair for each lane.
  LUX_OUTLINE void begin_step() {
    waiting_ = 0;
    if (step_count_ == 0) runs_ = F::template constant<math::kOne>();
    Step& step = steps_[step_count_++];
    load_items(step.p, firsts_.data());
    load_items(step.q, seconds_.data());
    step.targets = targets_;
    step.run = step.q.x - step.p.x;
    // Begun ahead of the test, which must wait for the run's carries.
    const F scaled_rise = (step.q.y - step.p.y) * runs_;
    if (const WideLimb same_x = is_zero(step.run); any(same_x)) {
      step.slope() = tangents(step, same_x) * runs_;
    } else {
      step.slope() = scaled_rise;
    }
    runs_ = runs_ * step.run;
  }

  // Gives the rise. For equal points that and the run become the tangent's; opposite ones go nowhere.
  static LUX_OUTLINE F tangents(Step& step, WideLimb same_x) {
    using namespace math;
    const F rise = step.q.y - step.p.y;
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
      const F slope = steps_[i].slope() * inverse, earlier = inverse * steps_[i].run;
      steps_[i].slope() = slope;
      inverse = earlier;
    }
    // The sums begin at most as many steps as they came from, so those overwrite only finished ones.
    for (size_t first = 0; first < count; first += kTogether) {
      const std::span<Step> steps(&steps_[first], std::min(kTogether, count - first));
      find_sums(steps);
      for (const Step& step : steps) place_sums(step);
    }
  }

  // The steps take turns, and hide each other's latency.
  LUX_INLINE void find_sums(std::span<Step> steps) const {
    std::array<F, kTogether> products;
    for (size_t i = 0; i < steps.size(); ++i) products[i] = square(steps[i].slope());
    for (size_t i = 0; Step& step : steps) step.q.x = products[i++] - (step.p.x + step.q.x);
    for (size_t i = 0; Step& step : steps) {
      products[i++] = step.slope() * (step.p.x - step.q.x);
      for (const uint32_t target : step.targets) {
        if (target != kNowhere) prefetch<sizeof(Item<Curve>)>(&items_[target]);
      }
    }
    for (size_t i = 0; Step& step : steps) step.q.y = products[i++] - step.p.y;
  }

  LUX_INLINE void place_sums(const Step& step) {
    const Targets targets = step.targets;
    alignas(64) std::array<Item<Curve>, kWidth> sums;
    store_items(sums.data(), step.q);
    size_t waiting = waiting_;
    LUX_NO_UNROLL
    for (size_t lane = 0; lane < kWidth; ++lane) {
      if (targets[lane] != kNowhere) waiting = place(waiting, targets[lane], sums[lane]);
      if (waiting != kWidth) continue;
      begin_step();
      waiting = 0;
    }
    waiting_ = waiting;
  }

  Scratch<Item<Curve>> items_;
  Scratch<bool> full_;

  // The pairs for the next step.
  alignas(64) std::array<Item<Curve>, kWidth> firsts_, seconds_;
  Targets targets_{};
  size_t waiting_ = 0;

  Scratch<Step> steps_;
  size_t step_count_ = 0;
  F runs_;  // the product of the steps' runs
};

}  // namespace lux::cpu::LUX_LEVEL::msm
