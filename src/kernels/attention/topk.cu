// Top-k in passes, each of which cuts a row into segments and keeps the sorted best k of each. Equal values
// stay in the order of their indices, so a pass treats the last one's output as an ordinary row. Where k is
// too large for that to shrink a row, the first pass only sorts, and the others merge pairs of sorted runs.
#include "attention/topk.cuh"

#include <algorithm>

#include "kernels/attention/select.cuh"

namespace hpc::attention {
namespace {

using namespace detail;

constexpr int kFew = 8, kMany = 32;  // values for each thread
constexpr int kWarpsOfRows = 4;      // in a block, when each has its own row

template <class T>
struct Pass {
  const T* values;
  const int* indices;  // null in the first pass
  T* kept_values;
  int* kept_indices;
  int64_t rows;
  int length;
  int keep = 0;        // of each segment, if it has so many
  Divisor segments{};  // in a row
  int kept_length = 0;

  // Keeps the element at `position` of its row as number `place` of its segment.
  __device__ void emit(int64_t row, int64_t segment, int place, int position) const {
    const int64_t from = row * length + position, to = row * kept_length + segment * keep + place;
    const T value = values[from];
    kept_indices[to] = indices != nullptr ? indices[from] : position;
    kept_values[to] = value;
  }
};

template <class T, int Threads, int Values>
__global__ __launch_bounds__(Threads == kWarp ? kWarpsOfRows * kWarp
                                              : Threads) void select_kernel(const Pass<T> pass) {
  using Group = Selection<T, Threads, Values>;
  constexpr bool kOneWarp = Threads == kWarp;
  __shared__ typename Group::Shared shared[kOneWarp ? kWarpsOfRows : 1];
  const auto [row, segment] = kOneWarp ? Divisor::Result{int64_t{blockIdx.x} * kWarpsOfRows + threadIdx.y, 0}
                                       : pass.segments.divide(blockIdx.x);
  if (row >= pass.rows) return;
  const int start = static_cast<int>(segment) * Group::kSpan, length = min(pass.length - start, Group::kSpan);
  Group(pass.values + row * pass.length + start, length, shared[kOneWarp ? threadIdx.y : 0])
      .take(min(pass.keep, length), [&, row = row, segment = segment](int place, int position) {
        pass.emit(row, segment, place, start + position);
      });
}

// A segment is two sorted runs. An element's place is its own in its run, plus that of a search in the other.
template <class T>
__global__ __launch_bounds__(kBlock) void merge_kernel(const Pass<T> pass, Divisor length, Divisor run) {
  const auto [row, position] = length.divide(thread_index());
  if (row >= pass.rows) return;
  const auto [nth, own_place] = run.divide(position);
  const T* values = pass.values + row * pass.length;
  const auto merit = [&](int64_t at) { return lux::math::merit(widen(values[at]), at); };
  const uint64_t mine = merit(position);
  const int64_t other = (nth ^ 1) * run.value();
  int low = 0, high = at_most(pass.length - other, static_cast<int>(run.value()));
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (merit(other + middle) > mine) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (own_place + low < pass.keep) pass.emit(row, nth / 2, own_place + low, position);
}

// Calls body(kernel, span, block) with the smallest selection that suits.
template <class T, class Body>
void with_selection(int length, int k, const Body& body) {
  const dim3 warps(kWarp, kWarpsOfRows);
  if (k <= Selection<T, kWarp, kFew>::kMostKept) {
    if (length <= kWarp * kFew) return body(select_kernel<T, kWarp, kFew>, kWarp * kFew, warps);
    if (length <= kWarp * kMany && k <= kWarp / 2)
      return body(select_kernel<T, kWarp, kMany>, kWarp * kMany, warps);
  }
  if (length <= kBlock * kFew || k > Selection<T, kBlock, kMany>::kMostKept)
    return body(select_kernel<T, kBlock, kFew>, kBlock * kFew, kBlock);
  body(select_kernel<T, kBlock, kMany>, kBlock * kMany, kBlock);
}

template <class T>
void cut_into_segments(Pass<T>& pass, int64_t span, int k) {
  const int64_t segments = divide_up(pass.length, span), last = pass.length - (segments - 1) * span;
  pass.keep = static_cast<int>(std::min<int64_t>(k, span));
  pass.segments = Divisor(segments);
  pass.kept_length = static_cast<int>((segments - 1) * pass.keep + std::min<int64_t>(pass.keep, last));
}

}  // namespace

template <Float T>
void topk(const T* input, T* output, int* indices, int64_t batch, int64_t n, int64_t k, cudaStream_t stream,
          const Allocator& allocator) {
  const Arguments check("topk");
  check.pointer("input", input);
  check.pointer("output", output);
  check.pointer("indices", indices);
  check.sizes("batch by n", Axis{batch, n, 1});
  check.require(n <= std::numeric_limits<int>::max(), "n", "is too large for an int index");
  check.require(k >= 1 && k <= n, "k", "must be from 1 to n");
  const int wanted = static_cast<int>(k);

  Pass<T> pass{input, nullptr, output, indices, batch, static_cast<int>(n)};
  with_selection<T>(pass.length, wanted,
                    [&](auto, int span, dim3) { cut_into_segments(pass, span, wanted); });
  // Two arrays of each kind take turns. No pass keeps more than the first.
  const int64_t room = pass.segments.value() > 1 ? divide_up(batch * pass.kept_length, kWarp) * kWarp : 0;
  const Workspace<std::byte> memory(2 * room * (sizeof(int) + sizeof(T)), stream, allocator);
  int* const spare_indices = reinterpret_cast<int*>(memory.data());
  T* const spare_values = reinterpret_cast<T*>(spare_indices + 2 * room);

  // The launches do not overlap: the few blocks of a later pass would crowd onto the first SMs to come free.
  for (int number = 0;; ++number) {
    const auto plan = [&](int64_t span) {
      cut_into_segments(pass, span, wanted);
      const bool last = pass.segments.value() == 1;
      pass.kept_values = last ? output : spare_values + number % 2 * room;
      pass.kept_indices = last ? indices : spare_indices + number % 2 * room;
    };
    if (number > 0 && wanted > Selection<T, kBlock, kMany>::kMostKept) {
      const Divisor run(pass.keep);
      plan(2 * run.value());
      merge_kernel<<<grid_for(batch * pass.length, kBlock), kBlock, 0, stream>>>(pass, Divisor(pass.length),
                                                                                 run);
    } else {
      with_selection<T>(pass.length, wanted, [&](auto kernel, int span, dim3 block) {
        plan(span);
        kernel<<<grid_for(batch * pass.segments.value(), block.y), block, 0, stream>>>(pass);
      });
    }
    CUDA_CHECK_LAST();
    if (pass.segments.value() == 1) return;
    pass.values = pass.kept_values;
    pass.indices = pass.kept_indices;
    pass.length = pass.kept_length;
  }
}

#define HPC_TOPK(T) \
  template void topk(const T*, T*, int*, int64_t, int64_t, int64_t, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_TOPK)

}  // namespace hpc::attention
