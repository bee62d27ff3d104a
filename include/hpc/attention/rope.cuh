// Rotary position embedding of [batch, num_heads, seq_len, head_dim], for an even head_dim. At position s,
// the elements (x, y) at d and d + head_dim / 2 become (x cos - y sin, y cos + x sin), where cos and sin are
// at [s, d] of the caches, which are [seq_len, head_dim / 2].
#pragma once

#include "common/cuda_check.cuh"
#include "common/types.cuh"

namespace hpc::attention {

// Rotates both arrays in place. They may not overlap.
template <Float T>
void apply_rope(T* query, T* key, int64_t batch, int64_t num_heads, int64_t seq_len, int64_t head_dim,
                const float* cos_cache, const float* sin_cache, cudaStream_t stream = nullptr);

// Rotates one array, as when keys have fewer heads than queries. `output` may be `input`.
template <Float T>
void rope(const T* input, T* output, int64_t batch, int64_t num_heads, int64_t seq_len, int64_t head_dim,
          const float* cos_cache, const float* sin_cache, cudaStream_t stream = nullptr);

}  // namespace hpc::attention
