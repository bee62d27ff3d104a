#pragma once

#include "bench/case.hpp"

namespace lux::cli {

// The median seconds of one run, after a warm-up, from about 0.2 s of samples. Throws if an output is wrong.
double median_seconds(const Workload& workload);

}  // namespace lux::cli
