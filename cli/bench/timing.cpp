#include "bench/timing.hpp"

#include <algorithm>
#include <vector>

#include "stopwatch.hpp"

namespace lux::cli {
namespace {

constexpr double kRowSeconds = 0.2;
constexpr double kShortestSample =
    1e-2;  // so that the clock, and the caches that a check cools, do not count
constexpr size_t kFewestSamples = 3;

double sample(const Workload& workload, size_t repeats) {
  const Stopwatch stopwatch;
  for (size_t i = 0; i < repeats; ++i) workload.run();
  const double seconds = stopwatch.seconds();
  workload.check();
  return seconds;
}

}  // namespace

double median_seconds(const Workload& workload) {
  sample(workload, 1);  // The first run builds tables, loads kernels and faults pages in.

  const Stopwatch stopwatch;
  size_t repeats = 1;
  std::vector<double> samples;
  while (samples.size() < kFewestSamples || stopwatch.seconds() < kRowSeconds) {
    const double seconds = samples.emplace_back(sample(workload, repeats));
    if (seconds >= kShortestSample) continue;
    repeats *= std::max<size_t>(2, static_cast<size_t>(kShortestSample / std::max(seconds, 1e-6)));
    samples.clear();
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2] / static_cast<double>(repeats);
}

}  // namespace lux::cli
