#pragma once

#include "backends/point_job.hpp"

namespace lux::cpu::LUX_LEVEL {

// Instantiated in the file of each curve.
template <class Curve>
void run_point_job(const PointJob& job);

}  // namespace lux::cpu::LUX_LEVEL
