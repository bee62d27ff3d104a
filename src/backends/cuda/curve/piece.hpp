#pragma once

#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/point_job.hpp"

namespace lux::cuda {

// Items [first, first + job.count) of a larger job. Every buffer is in device memory, and starts at item
// `first` unless all items share it.
struct PointPiece {
  PointJob job;
  size_t first;
  unsigned long long* fault;  // the lowest key so far; NULL if the job cannot fail
};

// Instantiated in the file of each curve.
template <class Curve>
void launch_points(const PointPiece& piece, const Stage& stage);

}  // namespace lux::cuda
