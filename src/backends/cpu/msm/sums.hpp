// Spreads sums over the threads.
#pragma once

#include "backends/cpu/msm/pippenger.hpp"
#include "backends/cpu/msm/plan.hpp"
#include "backends/cpu/msm/straus.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

// As measured on the host of docs/performance.md.
template <class Curve>
constexpr Costs costs_of() {
  // For BLS12-381's G1.
  constexpr double kAddition = kWidth == 8 ? 76e-9 : kWidth == 4 ? 215e-9 : 370e-9;
  constexpr double kInversion = 3.5e-6, kDoubling = 290e-9;
  constexpr double kBase = WideField<typename Curve::Base>::kLimbs == 6 ? 1 : 0.57;
  constexpr double kScale = kBase * (Curve::kDegree == 2 ? 2.6 : 1);
  // Decoding takes a square root.
  constexpr double kCheck = kAddition * (kIsEdwards<Curve> ? 40 : 1);
  return {kScale * kAddition, kBase * kInversion, kScale * kDoubling, kScale * kCheck, sizeof(Item<Curve>)};
}

// The points of some sums, and how their scalars are to be read.
template <class Curve>
struct Bases {
  PointArray<Curve> points;
  bool in_subgroup;
  uint32_t rows = 1;
  size_t row_length = 0;
};

template <class Curve>
Shifted<Curve> run_task(const Terms<Curve>& terms, const Plan& plan, uint32_t group) {
  if (plan.straus) return {straus_sum(terms, plan.windows), 0};
  Pippenger<Curve> sum(plan.windows, plan.first_window(group), plan.first_window(group + 1));
  for (uint32_t row = 0; row < plan.windows.rows; ++row) {
    sum.add_row(terms, row, row * plan.windows.row_bits);
  }
  return {sum.total(), plan.windows.start(plan.first_window(group))};
}

// Adds the sum of scalars[s count + i] bases[i], over the i below `count`, to each totals[s].
template <class Curve>
void add_sums(const Bases<Curve>& bases, size_t count, const uint8_t* scalars, LuxScalarForm form,
              std::span<Point<Curve>> totals) {
  const Scratch<Digits> digits(totals.size() * count);
  parallel_ranges(digits.size(), 4096, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      digits[i] =
          Digits(read_signed<Curve, uint64_t>(scalars + i * LUX_SCALAR_BYTES, form, bases.in_subgroup));
    }
  });

  const uint32_t bits = digit_bits<Curve>(bases.in_subgroup);
  const Plan plan = best_plan({totals.size(), count, bits, bases.rows}, costs_of<Curve>(), thread_count());
  const size_t tasks = size_t{plan.groups} * plan.slices;
  // For each sum: its total so far, and then its tasks by group and slice.
  const Scratch<Shifted<Curve>> parts(totals.size() * (1 + tasks));
  parallel_for(totals.size() * tasks, [&](size_t task) {
    // Neighbouring tasks run together, and read the same terms.
    const size_t sum = task / tasks, slice = task % tasks / plan.groups, group = task % plan.groups;
    const size_t begin = count * slice / plan.slices, end = count * (slice + 1) / plan.slices;
    const Terms<Curve> terms{&digits[sum * count + begin], bases.points.from(begin), end - begin,
                             bases.row_length, bits};
    parts[sum * (1 + tasks) + 1 + group * plan.slices + slice] = run_task(terms, plan, group);
  });
  parallel_ranges(totals.size(), tasks == 1 ? 1024 : 1, [&](size_t begin, size_t end) {
    for (size_t sum = begin; sum < end; ++sum) {
      const std::span own(&parts[sum * (1 + tasks)], 1 + tasks);
      own[0] = {totals[sum], 0};
      totals[sum] = horner_sum<Curve>(own.subspan(is_infinity(totals[sum]) != 0 ? 1 : 0));
    }
  });
}

}  // namespace lux::cpu::LUX_LEVEL::msm
