#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::attention {

// The k largest of each row of n, largest first, and their places in the row; both outputs are [batch, k].
// Equal values, the two zeros too, come in the order of their indices, and NaN is above everything.
// 1 <= k <= n < 2^31. No output may overlap the input.
template <Float T>
void topk(const T* input, T* output, int* indices, int64_t batch, int64_t n, int64_t k,
          cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::attention
