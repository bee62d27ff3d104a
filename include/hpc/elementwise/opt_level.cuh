#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

enum class OptLevel {
  Naive,       // an element for each thread
  Vectorized,  // 16 bytes for each thread
  GridStride,  // as many threads as the device holds, which stride through the array 16 bytes at a time
  Best
};

}  // namespace hpc::elementwise
