// Sums of points and their multiples, with one sum in each lane.
#include "backends/cpu/cell/cell.hpp"
#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL::cell {
namespace {

using math::Jacobian;
using Sums = std::array<PointSum, kWidth>;

// A sum that has no term with this index gets infinity.
Jacobian<Fp> term_of(const LuxPointSums& task, const Sums& sums, uint32_t index) {
  static constexpr Point kInfinity{};
  std::array<uint64_t, kWidth> terms{};
  const auto from = math::make_array<kWidth>([&](size_t lane) {
    if (index >= sums[lane].terms) return &kInfinity;
    const uint32_t term = task.terms[sums[lane].first_term + index];
    terms[lane] = term;
    return static_cast<const Point*>(task.points) + sums[lane].source(task, term);
  });
  return times_unit(load_points(from), std::bit_cast<WideLimb>(terms));
}

void run_sums(const LuxPointSums& task, const Sums& sums) {
  Jacobian<Fp> total = term_of(task, sums, 0);
  const uint32_t most = std::ranges::max(sums, {}, &PointSum::terms).terms;
  for (uint32_t i = 1; i < most; ++i) total = Law::sum_var(total, term_of(task, sums, i));
  if (task.factors != nullptr) {
    const auto factors =
        gather<Halves<WideLimb>, WideLimb>([&](size_t lane) { return sums[lane].factor<uint64_t>(task); });
    total = math::times_halves_var<Law>(total, factors, factor_bits(task));
  }
  store_points(math::make_array<kWidth>(
                   [&](size_t lane) { return static_cast<Point*>(task.out) + sums[lane].target(task); }),
               total);
}

}  // namespace

Jacobian<Fp> load_points(const std::array<const Point*, kWidth>& from) {
  std::array<Fp, 3> coordinates;
  LUX_NO_UNROLL
  for (size_t i = 0; i < coordinates.size(); ++i) {
    coordinates[i] = from_words<Fp>(load_each<WideLimb, Fp::kLimbs>(
        [&](size_t lane) { return reinterpret_cast<const uint64_t*>(from[lane]) + i * Fp::kLimbs; }));
  }
  return {coordinates[0], coordinates[1], coordinates[2]};
}

void store_points(const std::array<Point*, kWidth>& to, const Jacobian<Fp>& points) {
  const std::array coordinates{&points.x, &points.y, &points.z};
  LUX_NO_UNROLL
  for (size_t i = 0; i < coordinates.size(); ++i) {
    store_each([&](size_t lane) { return reinterpret_cast<uint64_t*>(to[lane]) + i * Fp::kLimbs; },
               to_words(*coordinates[i]));
  }
}

void sum_points(LuxQueue*, const LuxPointSums* task) {
  const size_t grain = task->factors != nullptr ? kWidth : 8 * kWidth;
  parallel_ranges(task->count * task->batch, grain, [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += kWidth) {
      // Spare lanes repeat the last sum.
      run_sums(*task, math::make_array<kWidth>(
                          [&](size_t lane) { return PointSum::at(*task, std::min(first + lane, end - 1)); }));
    }
  });
}

}  // namespace lux::cpu::LUX_LEVEL::cell
