#pragma once

#include "common/cuda_check.cuh"
#include "common/types.cuh"

namespace hpc::cuda13 {

struct TMAConfig {
  // The blocks of a cluster copy a patch of so many neighbouring tiles: at most 8 in all.
  int cluster_width = 1;
  int cluster_height = 1;
  // The tiles that a channel has in flight: 1 to 16.
  int pipeline_depth = 2;
  // false asks for the runtime's copy. It has no clusters or pipeline, so the other fields must keep their
  // defaults.
  bool use_tma = true;
};

// tma_copy_2d with the number of channels chosen at run time.
template <Float T>
void tma_copy_channels(const T* src, T* dst, int rows, int cols, int channels, const TMAConfig& config,
                       cudaStream_t stream = nullptr);

// Copies a matrix through shared memory with the tensor memory accelerator. A block has NUM_CHANNELS
// pipelines, 1 to 32, each driven by one thread. That needs sm_90, and addresses and rows that are multiples
// of 16 bytes; otherwise the runtime does the copy. The matrices may not overlap.
template <Float T, int NUM_CHANNELS = 8>
void tma_copy_2d(const T* src, T* dst, int rows, int cols, const TMAConfig& config,
                 cudaStream_t stream = nullptr) {
  tma_copy_channels(src, dst, rows, cols, NUM_CHANNELS, config, stream);
}

}  // namespace hpc::cuda13
