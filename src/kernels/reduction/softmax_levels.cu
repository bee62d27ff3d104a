// The levels of softmax. Each reads a row less often than the one before, or from a nearer place.
#include <algorithm>
#include <cuda/annotated_ptr>

#include "kernels/common/index.cuh"
#include "kernels/common/pack.cuh"
#include "kernels/reduction/group.cuh"
#include "kernels/reduction/online.cuh"
#include "reduction/softmax.cuh"

namespace hpc::reduction {
namespace {

using namespace detail;

template <class T>
__device__ T probability(T x, Totals row) {
  return static_cast<T>(expf(widen(x) - row.largest) / row.sum);
}

// Naive: a thread for each element, and a launch for each step. Atomics add in any order, so they use
// doubles.
struct AtomicTotals {
  uint32_t largest;  // as its rank, since no atomic compares floats
  double sum;
};

constexpr uint32_t kSign = 1U << 31;
__device__ uint32_t rank_of(float x) { return __float_as_uint(x) ^ (signbit(x) ? ~0U : kSign); }
__device__ float of_rank(uint32_t rank) { return __uint_as_float(rank ^ (rank < kSign ? ~0U : kSign)); }

enum class Step { Largest, Sum, Write };

template <class T>
__global__ void atomic_kernel(Step step, const T* input, T* output, int batch, Divisor length,
                              AtomicTotals* totals) {
  const int64_t i = thread_index(), row = length.divide(i).quotient;
  if (row >= batch) return;
  auto& [largest, sum] = totals[row];
  if (step == Step::Largest) atomicMax(&largest, rank_of(widen(input[i])));
  if (step == Step::Sum) atomicAdd(&sum, expf(widen(input[i]) - of_rank(largest)));
  if (step == Step::Write) output[i] = probability(input[i], {of_rank(largest), static_cast<float>(sum)});
}

// WarpShuffle: a warp takes a row through all three steps, and its lanes merge their results in registers.
template <class T>
__global__ void warp_kernel(const T* input, T* output, int batch, int64_t length) {
  const int64_t row = thread_index() / kWarp, first = row * length + threadIdx.x % kWarp,
                end = (row + 1) * length;
  if (row >= batch) return;
  float largest = -kInfinity;
  for (int64_t i = first; i < end; i += kWarp) largest = fmaxf(largest, widen(input[i]));
  largest = merge_lanes<Largest>(largest, kWarp);
  double sum = 0;
  for (int64_t i = first; i < end; i += kWarp) sum += expf(widen(input[i]) - largest);
  const Totals totals{largest, static_cast<float>(merge_lanes<Sum<double>>(sum, kWarp))};
  for (int64_t i = first; i < end; i += kWarp) output[i] = probability(input[i], totals);
}

// OnlineSoftmax: a block takes a row. One pass finds both totals, as a new maximum rescales the sum so far.
template <class T>
__global__ __launch_bounds__(kWarp* kWarp) void online_kernel(const T* input, T* output, int64_t length) {
  const int64_t first = blockIdx.x * length + threadIdx.x, end = (blockIdx.x + 1) * length;
  Totals totals = Online::identity();
  for (int64_t i = first; i < end; i += blockDim.x) totals = Online::merge(totals, {widen(input[i]), 1});
  totals = Online::finish(merge_group<Online>(totals));
  for (int64_t i = first; i < end; i += blockDim.x) output[i] = probability(input[i], totals);
}

// Fused: the same in packs. The first pass asks L2 to keep the row, and the second one lets it go.
template <class T>
__global__ __launch_bounds__(kWarp* kWarp) void persisting_kernel(const T* input, T* output, int64_t length) {
  constexpr int N = kPack<T>;
  const int64_t first = blockIdx.x * length + threadIdx.x * N, end = (blockIdx.x + 1) * length;
  const T* kept = cuda::associate_access_property(input, cuda::access_property::persisting{});
  Totals totals = Online::identity();
  for (int64_t i = first; i < end; i += blockDim.x * N) {
    const int count = at_most(end - i, N);
    const Pack<T> x = Pack<T>::load(kept + i, count);
    totals = Online::merge(totals, merge_pairwise<Online, N>([&](int v) {
                             return v < count ? Totals{widen(x[v]), 1} : Online::identity();
                           }));
  }
  totals = Online::finish(merge_group<Online>(totals));
  const T* released = cuda::associate_access_property(input, cuda::access_property::streaming{});
  for (int64_t i = first; i < end; i += blockDim.x * N) {
    const int count = at_most(end - i, N);
    const Pack<T> x = Pack<T>::load(released + i, count);
    Pack<T>::of([&](int v) { return probability(x[v], totals); }).store(output + i, count);
  }
}

// Whole warps, with about 16 elements for each thread.
unsigned threads_for(int length) { return std::min<int64_t>(divide_up(length, 16 * kWarp), kWarp) * kWarp; }

}  // namespace

template <Float T, SoftmaxOpt Opt>
void softmax(const T* input, T* output, int batch, int seq_len, cudaStream_t stream,
             const Allocator& allocator) {
  const Arguments check("softmax");
  check.pointer("input", input);
  check.pointer("output", output);
  const Axis axis{batch, seq_len, 1};
  check.sizes("batch by seq_len", axis);
  if constexpr (Opt == SoftmaxOpt::Naive) {
    const unsigned blocks = grid_for(axis.outer * axis.length, kBlock);
    const Workspace<AtomicTotals> totals(batch, stream, allocator);
    CUDA_CHECK(cudaMemsetAsync(totals.data(), 0, batch * sizeof(AtomicTotals), stream));
    for (const Step step : {Step::Largest, Step::Sum, Step::Write}) {
      atomic_kernel<<<blocks, kBlock, 0, stream>>>(step, input, output, batch, Divisor(seq_len),
                                                   totals.data());
    }
  } else if constexpr (Opt == SoftmaxOpt::WarpShuffle) {
    warp_kernel<<<grid_for(batch, kBlock / kWarp), kBlock, 0, stream>>>(input, output, batch, seq_len);
  } else if constexpr (Opt == SoftmaxOpt::OnlineSoftmax) {
    online_kernel<<<batch, threads_for(seq_len), 0, stream>>>(input, output, seq_len);
  } else if constexpr (Opt == SoftmaxOpt::Fused) {
    persisting_kernel<<<batch, threads_for(seq_len), 0, stream>>>(input, output, seq_len);
  } else {
    softmax(input, output, axis, stream, allocator);
  }
  CUDA_CHECK_LAST();
}

#define HPC_LEVEL(T, Opt) \
  template void softmax<T, SoftmaxOpt::Opt>(const T*, T*, int, int, cudaStream_t, const Allocator&);
#define HPC_LEVELS(T) \
  HPC_LEVEL(T, Naive) \
  HPC_LEVEL(T, WarpShuffle) HPC_LEVEL(T, OnlineSoftmax) HPC_LEVEL(T, Fused) HPC_LEVEL(T, Best)
HPC_EACH_FLOAT(HPC_LEVELS)

}  // namespace hpc::reduction
