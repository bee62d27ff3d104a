#pragma once

#include "common/types.cuh"

namespace hpc::elementwise {

// To a float: the nearest value, ties to even. Float to integer: truncates, saturates, and NaN gives 0.
// Between integers: wraps. To bool: whether the value is not zero. The arrays may not overlap.
template <Element From, Element To>
void cast(const From* input, To* output, int64_t n, cudaStream_t stream = nullptr);

}  // namespace hpc::elementwise
