// Reduces an axis of any length with a Monoid. A pass merges each segment pairwise, and the next pass the
// segments' results, so the whole is one fixed tree, with no atomics.
//
// lift(element) makes an element a Value; finish(index in [outer, inner], Value) takes a result.
#pragma once

#include "kernels/common/enqueue.cuh"
#include "kernels/reduction/group.cuh"
#include "kernels/reduction/tiling.cuh"

namespace hpc::detail {

template <class Value>
struct Widen {
  template <class T>
  __device__ Value operator()(T element) const {
    return static_cast<Value>(element);
  }
};

template <class Value>
struct StoreAt {
  Value* results;
  __device__ void operator()(int64_t index, Value value) const { results[index] = value; }
};

// Where a pass writes: to the next one's input, or, if it is the last, to the caller.
template <class Value, class Finish>
struct Sink {
  Value* partials;
  Finish finish;

  __device__ void operator()(int64_t index, Value value) const {
    if (partials != nullptr) {
      partials[index] = value;
    } else {
      finish(index, value);
    }
  }
};

template <class T>
using FoldedRows = RowTiling<T, 4 * kPack<T>, kBlock>;

template <class Monoid, class T, class Lift, class Output>
__global__ __launch_bounds__(kBlock) void fold_rows(const T* input, FoldedRows<T> tiling, Lift lift,
                                                    Output sink) {
  constexpr int N = kPack<T>, kPacks = FoldedRows<T>::kPacks;
  const auto part = tiling.mine();
  await_stream();
  Pack<T> packs[kPacks];
  part.load(input, packs);
  const auto total = merge_group<Monoid>(merge_pairwise<Monoid, kPacks * N>([&](int v) {
    const auto value = lift(packs[v / N][v % N]);
    return part.has(v) ? value : Monoid::identity();
  }));
  if (threadIdx.x == 0 && part.has(0)) sink(part.segment, total);
}

template <class Monoid, class T, class Lift, class Output>
__global__ __launch_bounds__(kBlock) void fold_columns(const T* input, ColumnTiling<T> tiling, Lift lift,
                                                       Output sink) {
  constexpr int N = kPack<T>, kPacks = ColumnTiling<T>::kPacks;
  __shared__ typename Monoid::Value totals[N][kBlock];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  const auto part = tiling.mine();
  Pack<T> packs[kPacks];
  part.load(input, packs);
#pragma unroll
  for (int i = 0; i < N; ++i) {
    totals[i][thread] = merge_pairwise<Monoid, kPacks>(
        [&](int p) { return part.count(p) > 0 ? lift(packs[p][i]) : Monoid::identity(); });
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned half = kBlock / 2; half >= blockDim.x; half /= 2) {
    if (thread < half) {
#pragma unroll
      for (auto& total : totals) total[thread] = Monoid::merge(total[thread], total[thread + half]);
    }
    __syncthreads();
  }
#pragma unroll 1
  for (int i = threadIdx.y; i < part.width; i += blockDim.y) {
    sink(part.segment * tiling.inner() + part.column + i, totals[i][threadIdx.x]);
  }
}

// OfRows says that axis.inner is 1.
template <class Monoid, bool OfRows, class T, class Lift, class Finish>
void fold(const T* input, Axis axis, Lift lift, Finish finish, cudaStream_t stream,
          const Allocator& allocator) {
  using Value = typename Monoid::Value;
  const std::conditional_t<OfRows, FoldedRows<T>, ColumnTiling<T>> tiling(axis);
  const Axis rest{axis.outer, tiling.segments(), axis.inner};
  const Workspace<Value> partials(rest.length > 1 ? rest.outer * rest.length * rest.inner : 0, stream,
                                  allocator);
  const Sink<Value, Finish> sink{partials.data(), finish};
  if constexpr (OfRows) {
    enqueue(fold_rows<Monoid, T, Lift, Sink<Value, Finish>>, {tiling.grid(), tiling.block()}, stream, input,
            tiling, lift, sink);
  } else {
    fold_columns<Monoid><<<tiling.grid(), tiling.block(), 0, stream>>>(input, tiling, lift, sink);
  }
  CUDA_CHECK_LAST();
  if (rest.length > 1) fold<Monoid, OfRows>(partials.data(), rest, Widen<Value>{}, finish, stream, allocator);
}

}  // namespace hpc::detail
