// A row's result is the mean of its parts' results, each weighted by its share of the softmax's sum.
#include "kernels/attention/flash_output.cuh"
#include "kernels/common/enqueue.cuh"

namespace hpc::detail {
namespace {

// Neighbouring threads take neighbouring packs of a row, and `ways` lanes share the parts of one pack. Each
// finds the row's total for itself.
template <class T>
__global__ __launch_bounds__(kBlock) void merge_kernel(FlashOutput<T> output, int rows, int ways) {
  const int packs = output.pitch() / 4, across = kWarp / ways, way = threadIdx.x % kWarp / across;
  const int index = (blockIdx.x * kBlock + threadIdx.x) / kWarp * across + threadIdx.x % across;
  const int row = min(index / packs, rows - 1), column = index % packs * 4;
  const RunningSoftmax::Total* totals = output.totals + row * output.parts;
  const float* partial = output.partial + int64_t{row} * output.parts * output.pitch() + column;
  await_stream();

  float peak = -INFINITY, total = 0, sums[4] = {};
#pragma unroll 4
  for (int part = way; part < output.parts; part += ways) peak = fmaxf(peak, totals[part].peak);
  for (int distance = across; distance < kWarp; distance *= 2)
    peak = fmaxf(peak, __shfl_xor_sync(~0U, peak, distance));
  if (peak == -INFINITY) peak = 0;
#pragma unroll 4
  for (int part = way; part < output.parts; part += ways) {
    const float weight = totals[part].sum * power_of_two(totals[part].peak - peak);
    const auto result = Pack<float>::load_aligned(partial + part * output.pitch());
    total += weight;
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[i] = fmaf(weight, result[i], sums[i]);
  }
  for (int distance = across; distance < kWarp; distance *= 2) {
    total += __shfl_xor_sync(~0U, total, distance);
#pragma unroll
    for (float& sum : sums) sum += __shfl_xor_sync(~0U, sum, distance);
  }
  if (way != 0 || index / packs >= rows) return;
  Pack<T, 4>::of([&](int i) {
    return total == 0 ? 0 : sums[i] / total;
  }).store(output.data + int64_t{row} * output.dim + column, output.dim - column);
}

}  // namespace

template <class T>
void merge_parts(const FlashOutput<T>& output, int rows, cudaStream_t stream) {
  const int ways = std::min<int>(kWarp, std::bit_ceil<unsigned>(divide_up(output.parts, 4)));
  enqueue(merge_kernel<T>, {grid_for(int64_t{rows} * output.pitch() / 4 * ways, kBlock), kBlock}, stream,
          output, rows, ways);
}

#define HPC_MERGE(T) template void merge_parts(const FlashOutput<T>&, int, cudaStream_t);
HPC_EACH_FLOAT(HPC_MERGE)

}  // namespace hpc::detail
