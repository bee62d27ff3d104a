// The two attention kernels, and the copies that the second needs.
#pragma once

#include "kernels/attention/flash_problem.cuh"
#include "kernels/gemm/formats.cuh"

namespace hpc::detail {

// For any GPU, type and alignment.
template <class T>
void mma_attention(const FlashProblem<T>& problem, cudaStream_t stream, const Allocator& allocator);

// The Hopper kernel multiplies 16-bit floats. A float is the exact sum of three bfloat16 parts.
template <class T>
using FlashFactor = Factor<Lossless<T>>;
template <class T>
inline constexpr int kFlashParts = Float16<T> ? 1 : 3;
inline constexpr int kLongestSplitHead = 128;

// A row of a copy has whole lines of each part, largest first.
template <class T>
constexpr int copy_pitch(int dim) {
  return kFlashParts<T> * static_cast<int>(divide_up(dim, kLineValues<__half>)) * kLineValues<__half>;
}

// Queues a copy of dense rows.
template <class T>
Heads<FlashFactor<T>> copy_heads(const Heads<T>& heads, FlashFactor<T>* memory, cudaStream_t stream);

// For Hopper, rows that suit TMA, and one length. It is defined only if HPC_SM90A is 1.
template <class T>
void wgmma_attention(const FlashProblem<T, FlashFactor<T>>& problem, cudaStream_t stream,
                     const Allocator& allocator);

}  // namespace hpc::detail
