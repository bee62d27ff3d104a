// O = softmax(scale Q K^T) V for each head, without storing the scores.
#pragma once

#include "common/allocator.cuh"
#include "common/types.cuh"

namespace hpc::attention {

inline constexpr int kMaxHeadDim = 256;

// Q and O are [batch_size, num_heads, seq_len, head_dim], with at most 2^30 rows in all. K and V are
// [batch_size, num_kv_heads, kv_capacity, head_dim], and only the rows in use are read.
struct FlashAttnConfig {
  int batch_size;
  int num_heads;
  int seq_len;
  int head_dim;  // 1 to kMaxHeadDim
  float scale;   // finite; typically 1 / sqrt(head_dim)
  bool causal;   // The last query sees all keys, and each earlier one sees one fewer.

  // It divides num_heads, and neighbouring query heads share a head of K and V. 0 stands for num_heads.
  int num_kv_heads = 0;
  int kv_len = 0;       // The keys in use, at most 2^30. 0 stands for seq_len.
  int kv_capacity = 0;  // At least kv_len, for which 0 stands.
  // If not null, device memory with the keys in use for each item of the batch, which are clamped to
  // [0, kv_len]. They are read when the work runs, so one graph serves a growing cache.
  const int* kv_lens = nullptr;
};

// A query that sees no key gives zeros. O may not overlap an input.
template <Float T>
void flash_attention_forward(const T* Q, const T* K, const T* V, T* O, const FlashAttnConfig& config,
                             cudaStream_t stream = nullptr, const Allocator& allocator = {});

}  // namespace hpc::attention
