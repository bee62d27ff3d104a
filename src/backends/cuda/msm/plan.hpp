// The choice of windows, and of the pieces in which an MSM runs.
#pragma once

#include "backends/cuda/msm/kernels.hpp"
#include "backends/cuda/runtime/device.hpp"

namespace lux::cuda::msm {

struct Problem {
  const CurveKernels& curve;
  size_t count, batch;
  uint32_t rows;
  bool in_subgroup;
  size_t uploaded_bytes;  // for each term
  bool imports;           // the points are not in a table yet
};

struct Plan {
  Windows windows;
  uint32_t batch;  // the sums that run together; above 1 only if a piece holds all terms
  uint32_t terms;  // of the largest piece
  // Each piece is as much larger as lets its upload hide behind the work on the one before.
  double first_terms, growth;

  size_t entries() const { return size_t{batch} * terms * windows.rows * windows.count; }
};

// The fastest plan whose buckets and entries stay near `memory` bytes.
Plan make_plan(const Device& device, const Problem& problem, size_t memory);

// The expected time of a sum from host memory.
double seconds_of(const Device& device, const CurveKernels& curve, size_t count);

}  // namespace lux::cuda::msm
