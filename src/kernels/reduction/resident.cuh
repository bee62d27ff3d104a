// Rows that stay in registers between the steps of a kernel, and so are read once. A long row is held by a
// cluster of blocks, which exchange their results through each other's shared memory.
#pragma once

#include "kernels/common/enqueue.cuh"
#include "kernels/common/tma.cuh"
#include "kernels/reduction/group.cuh"
#include "kernels/reduction/tiling.cuh"

namespace hpc::detail {

inline constexpr int kWidestGroup = 1024;
inline constexpr int kRowRegisters = 64;  // the most that a thread of the widest group can have

// Kernels that take one are launched by enqueue(), on its shape().
template <class T, int Values, bool Aligned>
class ResidentRows : public RowTiling<T, Values, kWidestGroup, Aligned> {
  using Tiling = RowTiling<T, Values, kWidestGroup, Aligned>;

 public:
  static constexpr int kValues = Values;
  static constexpr bool kAligned = Aligned;

  // Small blocks share a multiprocessor, where one's accesses overlap another's arithmetic.
  explicit ResidentRows(Axis axis) : Tiling(axis) {
    const int64_t threads = divide_up(axis.length, Values);
    if (threads <= kBlock) return;
    const int most = largest_cluster();
    if (threads > std::min(most, kPortableCluster) * kWidestGroup) return;
    cluster_ = static_cast<unsigned>(std::min<int64_t>(divide_up(threads, kBlock), most));
    this->cut(cluster_, divide_up(threads, cluster_ * kWarp) * kWarp);
  }

  // If not, the rows are too long for the registers, and a fold must find their totals first.
  bool whole() const { return this->segments() == cluster_; }
  Grid shape() const { return {this->grid(), this->block(), cluster_}; }

  // A kernel's first step. While earlier kernels end, it prefetches the block's part of `input`.
  __device__ typename Tiling::Part begin(const T* input) const {
    const auto part = this->mine();
    if (Aligned && threadIdx.x == 0 && part.has(0)) prefetch(input + part.offset, part.left * sizeof(T));
    await_stream();
    return part;
  }

 private:
  unsigned cluster_ = 1;
};

// Calls body(tiling) for a kernel that accesses `arrays`. Short rows take few values a thread, so that a
// warp's accesses stay together.
template <class T, int Many = 32, class Body>
void with_resident_rows(Axis axis, std::initializer_list<const void*> arrays, const Body& body) {
  constexpr int kFew = 8;
  if (axis.length <= kFew * kWarp) return body(ResidentRows<T, kFew, false>(axis));
  if (packs_align<T>(axis.length, arrays)) return body(ResidentRows<T, Many, true>(axis));
  body(ResidentRows<T, Many, false>(axis));
}

// The values that the thread does not have become 0.
template <class Part, class T, int Values>
__device__ void load_values(const Part& part, const T* input, float (&values)[Values]) {
  Pack<T> packs[Values / kPack<T>];
  part.load(input, packs);
#pragma unroll
  for (int v = 0; v < Values; ++v) values[v] = widen(packs[v / kPack<T>][v % kPack<T>]);
}

// Merges the results of merge_group() across the cluster. All its threads must call it, once for each Monoid.
// Each block sends its result to all, and waits for theirs, so none ends while it can still be written to.
template <class Monoid, class Value>
__device__ Value merge_cluster(Value value) {
#if __CUDA_ARCH__ >= 900
  const unsigned blocks = __clusterSizeInBlocks();
  if (blocks == 1) return value;
  __shared__ Mbarrier received;
  __shared__ Value of_block[kWidestCluster];
  if (threadIdx.x == 0) {
    received.init(1);
    received.arrive_expecting(blocks * sizeof(Value));
  }
  __cluster_barrier_arrive_relaxed();
  __cluster_barrier_wait();  // Every block has started, and has its barrier.
  if (threadIdx.x < blocks) {
    using Word = std::conditional_t<sizeof(Value) == 4, uint32_t, uint64_t>;
    void* slot = __cluster_map_shared_rank(&of_block[__clusterRelativeBlockRank()], threadIdx.x);
    void* barrier = __cluster_map_shared_rank(received.address(), threadIdx.x);
    cuda::ptx::st_async(static_cast<Word*>(slot), std::bit_cast<Word>(value),
                        static_cast<uint64_t*>(barrier));
  }
  received.wait(0);
  return merge_stored<Monoid>(of_block, blocks);
#else
  return value;
#endif
}

// Gives every thread its row's result, if the rows are whole.
template <class Monoid, class Value>
__device__ Value merge_row(Value value) {
  return merge_cluster<Monoid>(merge_group<Monoid>(value));
}

}  // namespace hpc::detail
