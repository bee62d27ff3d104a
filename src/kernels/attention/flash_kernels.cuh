// The two attention kernels.
#pragma once

#include "kernels/attention/flash_problem.cuh"

namespace hpc::detail {

// For any GPU, type and alignment.
template <class T>
void mma_attention(const FlashProblem<T>& problem, cudaStream_t stream, const Allocator& allocator);

// For Hopper, rows that suit TMA, and one length. It is defined only if HPC_SM90A is 1.
template <Float16 T>
void wgmma_attention(const FlashProblem<T>& problem, cudaStream_t stream, const Allocator& allocator);

}  // namespace hpc::detail
