// How sums are cut into windows and tasks.
#pragma once

#include "backends/msm_digits.hpp"

namespace lux::cpu::LUX_LEVEL::msm {

// What a curve costs at this level. Times are in seconds.
struct Costs {
  double addition;   // in a bucket
  double inversion;  // of a batch
  double doubling;   // outside the lanes
  double check;      // of one point
  size_t bucket_bytes;
};

// `sums` sums of `terms` terms each.
struct Work {
  size_t sums, terms;
  uint32_t bits, rows;
};

// A task takes one sum's windows in one of `groups`, for its terms in one of `slices`.
struct Plan {
  Windows windows;
  uint32_t groups, slices;
  bool straus;  // with one group and one slice
  double seconds;

  uint32_t first_window(uint32_t group) const { return group * windows.count / groups; }
};

Plan best_plan(const Work& work, const Costs& costs, size_t threads);

// The rows, up to `most`, that a table for sums of `terms` terms should have.
uint32_t best_rows(size_t terms, uint32_t bits, uint64_t most, const Costs& costs);

}  // namespace lux::cpu::LUX_LEVEL::msm
