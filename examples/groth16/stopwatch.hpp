#pragma once

#include <chrono>
#include <cstdio>
#include <utility>
#include <vector>

namespace groth16 {

// The wall time of consecutive phases.
class Stopwatch {
 public:
  // Ends the phase `name`, and starts the next.
  void lap(const char* name) {
    const Clock::time_point start = std::exchange(last_, Clock::now());
    total_ +=
        laps_.emplace_back(name, std::chrono::duration<double, std::milli>(last_ - start).count()).second;
  }

  double milliseconds() const { return total_; }

  void print(const char* title) const {
    std::printf("%-40s %10.2f ms\n", title, total_);
    for (const auto& [name, time] : laps_)
      std::printf("  %-38s %10.2f ms %3.0f%%\n", name, time, 100 * time / total_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point last_ = Clock::now();
  std::vector<std::pair<const char*, double>> laps_;
  double total_ = 0;
};

}  // namespace groth16
