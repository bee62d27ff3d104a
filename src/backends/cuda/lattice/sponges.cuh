// Sponges with one state to a thread. A kernel gives each kind of hash its own blocks, so that no warp
// diverges.
#pragma once

#include "backends/cuda/hash/word.cuh"
#include "backends/cuda/lattice/machine.cuh"
#include "math/lattice/thread_hasher.hpp"

namespace lux::cuda::lattice {

using ThreadHasher = math::lattice::ThreadHasher<Word64>;

// The sink of a whole warp, whose threads sample consecutive entries. Each keeps a block's coefficients in
// its row of shared memory, and the warp then writes them out row by row.
template <class Ring>
class EntrySampler {
 public:
  using Scalar = typename Ring::Scalar;

  // This thread has entry `index` of `count`, or none.
  __device__ __forceinline__ EntrySampler(Scalar* entries, uint32_t index, uint32_t count)
      : out_(entries + size_t{index - thread_in_warp()} * kDegree + thread_in_warp()),
        done_(index < count ? 0 : kDegree) {}

  __device__ __forceinline__ bool operator()(const uint64_t* block) {
    __shared__ Scalar rows[kBlockThreads][kCandidates + 4 / sizeof(Scalar)];  // an odd number of banks
    const uint32_t kept =
        min(math::lattice::keep_candidates<Ring>(block, rows[threadIdx.x]), uint32_t{kDegree} - done_);
    __syncwarp();
#pragma unroll 8
    for (uint32_t row = 0; row < kWarp; ++row) {
      const Scalar* from = &rows[threadIdx.x - thread_in_warp() + row][thread_in_warp()];
      Scalar* to = out_ + (row * uint32_t{kDegree} + __shfl_sync(kAllThreads, done_, row));
      const uint32_t size = __shfl_sync(kAllThreads, kept, row);
      LUX_UNROLL
      for (uint32_t i = 0; i < kCandidates; i += kWarp) {
        if (thread_in_warp() + i < size) to[i] = from[i];
      }
    }
    __syncwarp();
    done_ += kept;
    return __all_sync(kAllThreads, done_ == kDegree);
  }

 private:
  static constexpr uint32_t kCandidates = math::lattice::kCandidates<Ring>;

  Scalar* out_;
  uint32_t done_;
};

constexpr uint32_t blocks_of(uint32_t threads) { return (threads + kBlockThreads - 1) / kBlockThreads; }

// Deals a grid's blocks to tasks, in order.
class Tasks {
 public:
  // Runs task(i) in a thread for each i below `count`.
  template <class Task>
  __device__ __forceinline__ void run(uint32_t count, const Task& task) {
    if (block_ < blocks_of(count) && thread() < count) task(thread());
    block_ -= blocks_of(count);
  }

  // The last task: sample(key, entry, sink) for each entry of each key's matrix.
  template <class Ring, class Sample>
  __device__ __forceinline__ void sample(uint32_t keys, uint32_t entries, typename Ring::Scalar* matrices,
                                         const Sample& sample) {
    const uint32_t count = keys * entries, index = min(thread(), count - 1);
    if (block_ < blocks_of(count) && thread() - thread_in_warp() < count) {
      sample(index / entries, index % entries, EntrySampler<Ring>(matrices, thread(), count));
    }
  }

 private:
  __device__ __forceinline__ uint32_t thread() const { return block_ * kBlockThreads + threadIdx.x; }

  uint32_t block_ = blockIdx.x;  // It wraps once this block has had its task.
};

}  // namespace lux::cuda::lattice
