// From the results of the groups that hold a row to the row's. The blocks of a cluster exchange them through
// each other's shared memory, and those of a longer row through global memory, between two launches.
#pragma once

#include <array>
#include <bit>
#include <optional>

#include "kernels/common/enqueue.cuh"
#include "kernels/common/mbarrier.cuh"
#include "kernels/reduction/group.cuh"

namespace hpc::detail {

// Every thread calls prepare(), and later the call operator, once.
template <class Monoid>
struct RowMerge {
  using Value = typename Monoid::Value;

  Value* of_segment = nullptr;    // set in the first of two launches
  const Value* of_row = nullptr;  // set in the second
  unsigned segments = 0;          // of a row, in the second

  // The first of two launches goes backwards, so that the second starts on what is still in L2.
  __device__ bool backwards() const { return of_segment != nullptr; }
  __device__ unsigned block() const { return backwards() ? gridDim.x - 1 - blockIdx.x : blockIdx.x; }

  __device__ void prepare() const {
#if __CUDA_ARCH__ >= 900
    if (__clusterSizeInBlocks() == 1) return;
    if (threadIdx.x == 0) mailbox().received.init(1);
    __cluster_barrier_arrive_relaxed();
#endif
  }

  // of_group() gives the result of the thread's group. In the first of two launches there is no answer yet,
  // and the kernel returns.
  template <class OfGroup>
  __device__ std::optional<Value> operator()(const OfGroup& of_group) const {
    if (of_row != nullptr) return of_row[blockIdx.x / segments];
    const Value value = of_group();
    if (of_segment == nullptr) return across_cluster(value);
    if (threadIdx.x == 0) of_segment[block()] = value;
    return {};
  }

 private:
  struct Mailbox {
    Value of_block[kWidestCluster];
    Value total;
    Mbarrier received;
  };

  __device__ static Mailbox& mailbox() {
    __shared__ Mailbox mine;
    return mine;
  }

  // Each block sends its result to all, and waits for theirs, so none ends while it can still be written to.
  __device__ static Value across_cluster(Value value) {
#if __CUDA_ARCH__ >= 900
    const unsigned blocks = __clusterSizeInBlocks();
    if (blocks == 1) return value;
    __cluster_barrier_wait();  // Every block has started, and has its barrier.
    if (threadIdx.x < kWarp) {
      if (threadIdx.x == 0) mailbox().received.arrive_expecting(blocks * sizeof(Value));
      if (threadIdx.x < blocks) send(value, threadIdx.x);
      mailbox().received.wait(0);
      value = merge_stored<Monoid>(mailbox().of_block, blocks);
      if (threadIdx.x == 0) mailbox().total = value;
    }
    __syncthreads();
    return mailbox().total;
#else
    return value;
#endif
  }

  __device__ static void send([[maybe_unused]] Value value, [[maybe_unused]] unsigned rank) {
#if __CUDA_ARCH__ >= 900
    void* slot = __cluster_map_shared_rank(&mailbox().of_block[__clusterRelativeBlockRank()], rank);
    auto* barrier = static_cast<uint64_t*>(__cluster_map_shared_rank(mailbox().received.address(), rank));
    using Word = std::conditional_t<sizeof(Value) == 4, uint32_t, uint64_t>;
    const auto words = std::bit_cast<std::array<Word, sizeof(Value) / sizeof(Word)>>(value);
#pragma unroll
    for (size_t w = 0; w < words.size(); ++w)
      cuda::ptx::st_async(static_cast<Word*>(slot) + w, words[w], barrier);
#endif
  }
};

}  // namespace hpc::detail
