#include "kernels/attention/flash_kernels.cuh"
#include "kernels/common/enqueue.cuh"

namespace hpc::detail {
namespace {

// A thread makes one chunk of each part of a row.
template <class T>
__global__ __launch_bounds__(kBlock) void copy_kernel(Heads<T> from, FlashFactor<T>* to, Divisor chunks,
                                                      Divisor rows) {
  using Chunk = Pack<FlashFactor<T>>;
  constexpr int kValues = kPack<FlashFactor<T>>;
  const auto [row, chunk] = chunks.divide(thread_index());
  const auto [head, in_head] = rows.divide(row);
  const int column = static_cast<int>(chunk) * kValues;
  await_stream();
  if (head >= from.count) return;
  Pack<T> given[kValues / kPack<T>];
  Pack<T>::load(
      given,
      [&](int p) { return from.data + head * from.stride + in_head * from.pitch + column + p * kPack<T>; },
      [&](int p) { return from.pitch - column - p * kPack<T>; });
  float rest[kValues];
#pragma unroll
  for (int i = 0; i < kValues; ++i) rest[i] = widen(given[i / kPack<T>][i % kPack<T>]);
#pragma unroll
  for (int part = 0; part < kFlashParts<T>; ++part) {
    const Chunk rounded = Chunk::of([&](int i) { return rest[i]; });
    rounded.store_aligned(to + (row * kFlashParts<T> + part) * chunks.value() * kValues + column);
#pragma unroll
    for (int i = 0; i < kValues; ++i) rest[i] -= widen(rounded[i]);
  }
}

}  // namespace

template <class T>
Heads<FlashFactor<T>> copy_heads(const Heads<T>& heads, FlashFactor<T>* memory, cudaStream_t stream) {
  const int pitch = copy_pitch<T>(heads.pitch), chunks = pitch / kFlashParts<T> / kPack<FlashFactor<T>>;
  enqueue(copy_kernel<T>, {grid_for(int64_t{heads.count} * heads.rows * chunks, kBlock), kBlock}, stream,
          heads, memory, Divisor(chunks), Divisor(heads.rows));
  return {memory, heads.count, heads.rows, pitch, int64_t{heads.rows} * pitch};
}

#define HPC_COPY(T) template Heads<FlashFactor<T>> copy_heads(const Heads<T>&, FlashFactor<T>*, cudaStream_t);
HPC_EACH_FLOAT(HPC_COPY)

}  // namespace hpc::detail
