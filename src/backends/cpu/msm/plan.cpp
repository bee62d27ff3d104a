#include "backends/cpu/msm/plan.hpp"

#include <cmath>
#include <limits>

#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL::msm {
namespace {

constexpr uint32_t kWidestWindow = 16, kWidestForStraus = 6;
constexpr size_t kMostForStraus = 128, kLeastSlice = 128;
// A task takes several windows if their buckets fit in this much cache.
constexpr size_t kBucketBytes = size_t{2} << 20;
constexpr double kWakeUp = 60e-6;

// In bucket additions: bringing a point to the lanes' form, and summing a bucket, less the addition that its
// first point saved.
constexpr double kStaging = 0.15, kBucket = 1.1;
// In doublings: an addition outside the lanes.
constexpr double kSerialAddition = 1.5;

double real(size_t count) { return static_cast<double>(count); }

// For `tasks` of that time each.
double on_threads(size_t tasks, double seconds, size_t threads) {
  return real(divide_up(tasks, threads)) * seconds + (tasks > 1 && threads > 1 ? kWakeUp : 0);
}

Plan straus(const Work& work, const Costs& costs, size_t threads, const Windows& windows) {
  const size_t additions =
      work.terms * (size_t{1} << (windows.widest() - 1)) + (work.terms - 1) * windows.count;
  const size_t batches = windows.widest() + std::bit_width(work.terms);
  const double seconds = costs.addition * real(additions) + costs.inversion * real(batches) +
                         costs.doubling * (windows.row_bits + kSerialAddition * windows.count);
  return {windows, 1, 1, true, on_threads(work.sums, seconds, threads)};
}

Plan pippenger(const Work& work, const Costs& costs, size_t threads, const Windows& windows, size_t groups,
               size_t slices) {
  const double points = real(work.rows * divide_up(work.terms, slices));
  const double width = real(windows.row_bits) / windows.count,
               own_windows = real(divide_up(windows.count, groups));
  const double additions = own_windows * (points + kBucket * std::exp2(width - 1)) + kStaging * points;
  const double task = costs.addition * additions + costs.inversion * (width + 8) +
                      costs.doubling * (1 + kSerialAddition) * width * own_windows;
  const size_t parts = groups * slices;
  const double joining = parts == 1 ? 0 : costs.doubling * (windows.row_bits + kSerialAddition * real(parts));
  return {windows, static_cast<uint32_t>(groups), static_cast<uint32_t>(slices), false,
          on_threads(work.sums * parts, task, threads) + joining * real(divide_up(work.sums, threads))};
}

}  // namespace

Plan best_plan(const Work& work, const Costs& costs, size_t threads) {
  Plan best{.windows = {},
            .groups = 0,
            .slices = 0,
            .straus = false,
            .seconds = std::numeric_limits<double>::infinity()};
  const auto consider = [&](const Plan& plan) { best = plan.seconds < best.seconds ? plan : best; };
  const uint32_t row_bits = Windows::bits_of_row(work.bits, work.rows);
  const size_t most_slices = std::clamp<size_t>(work.terms / kLeastSlice, 1, threads);
  for (uint32_t width = 2; width <= kWidestWindow; ++width) {
    const Windows windows{work.rows, row_bits, static_cast<uint32_t>(divide_up(row_bits, width))};
    if (work.rows == 1 && work.terms <= kMostForStraus && width <= kWidestForStraus) {
      consider(straus(work, costs, threads, windows));
    }
    const size_t window_bytes = costs.bucket_bytes << (windows.widest() - 1);
    const size_t fewest_groups = divide_up(windows.count, std::max<size_t>(kBucketBytes / window_bytes, 1));
    consider(pippenger(work, costs, threads, windows, fewest_groups, 1));
    for (size_t slices = 1; slices <= most_slices && threads > 1; ++slices) {
      // As many groups as fill the threads' last round.
      const size_t rounds = divide_up(work.sums * slices * fewest_groups, threads);
      const size_t groups = std::min<size_t>(rounds * threads / (work.sums * slices), windows.count);
      consider(pippenger(work, costs, threads, windows, groups, slices));
    }
    if (size_t{1} << width > 8 * work.terms * work.rows && width >= kWidestForStraus) break;
  }
  return best;
}

uint32_t best_rows(size_t terms, uint32_t bits, uint64_t most, const Costs& costs) {
  constexpr uint32_t kMostRows = 64;
  constexpr double kWorthwhile = 0.98;
  uint32_t best = 1;
  double least = std::numeric_limits<double>::infinity();
  for (uint32_t rows = 1; rows <= std::min<uint64_t>(most, kMostRows); ++rows) {
    const double seconds = best_plan({1, terms, bits, rows}, costs, 1).seconds;
    if (seconds >= kWorthwhile * least) continue;
    best = rows;
    least = seconds;
  }
  return best;
}

}  // namespace lux::cpu::LUX_LEVEL::msm
