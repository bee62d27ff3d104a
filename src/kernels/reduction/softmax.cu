// A row that fits in registers is read once. For a longer one, or an inner axis, a fold finds the totals
// first.
#include "reduction/softmax.cuh"

#include "kernels/reduction/fold.cuh"
#include "kernels/reduction/resident.cuh"

namespace hpc::reduction {
namespace {

using namespace detail;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// The largest element, and the sum of e^(x - largest).
struct alignas(8) Totals {
  float largest, sum;
};

struct Online {
  using Value = Totals;

  __device__ static Totals identity() { return {-kInfinity, 0}; }
  __device__ static Totals merge(Totals a, Totals b) {
    const bool first = a.largest > b.largest;
    const Totals high = first ? a : b, low = first ? b : a;
    // Equal infinities must not make a NaN. __expf loses accuracy only where its result hardly counts.
    const float weight = low.largest == high.largest ? 1 : __expf(low.largest - high.largest);
    return {high.largest, high.sum + low.sum * weight};
  }
};

struct Single {
  template <class T>
  __device__ Totals operator()(T element, int64_t) const {
    return {widen(element), 1};
  }
};

// A row with +inf in it becomes NaN throughout, as it does in registers.
struct StoreTotals {
  Totals* totals;
  __device__ void operator()(int64_t index, Totals value) const {
    totals[index] = {value.largest, value.largest == kInfinity ? nanf("") : value.sum};
  }
};

// NaN is left to spread through the sum.
struct Largest {
  using Value = float;
  __device__ static float identity() { return -kInfinity; }
  __device__ static float merge(float a, float b) { return fmaxf(a, b); }
};

template <class T>
__device__ float exponential(float x) {
  return Float16<T> ? __expf(x) : expf(x);
}

// The last step: from e^(x - largest) to the softmax, or from x - largest to its logarithm.
struct Normalizer {
  float scale, shift;

  __device__ static Normalizer of(float sum, bool logarithm) {
    return logarithm ? Normalizer{1, -logf(sum)} : Normalizer{1 / sum, 0};
  }
  __device__ float operator()(float value) const { return value * scale + shift; }
};

// `known` is null if each row is one segment.
template <class T, int Values>
__global__ __launch_bounds__(kWidestGroup) void rows_kernel(const T* input, T* output,
                                                            ResidentRows<T, Values> tiling,
                                                            const Totals* known, bool logarithm) {
  constexpr int N = kPack<T>;
  const auto part = tiling.mine();
  float x[Values];
  load_values(part, input, x);
  if (!part.has(Values - 1)) {
#pragma unroll
    for (int v = 0; v < Values; ++v) x[v] = part.has(v) ? x[v] : -kInfinity;
  }
  const float largest =
      known != nullptr ? known[part.row].largest
                       : merge_group<Largest>(merge_pairwise<Largest, Values>([&](int v) { return x[v]; }));
  const float sum = merge_pairwise<Sum<float>, Values>([&](int v) {
    const float shifted = x[v] - largest, power = exponential<T>(shifted);
    x[v] = logarithm ? shifted : power;
    return power;
  });
  const auto normalize =
      Normalizer::of(known != nullptr ? known[part.row].sum : merge_group<Sum<float>>(sum), logarithm);
#pragma unroll
  for (int p = 0; p < Values / N; ++p) {
    Pack<T>::of([&](int i) {
      return normalize(x[p * N + i]);
    }).store(output + part.offset + part.start(p), part.count(p));
  }
}

template <class T>
__global__ __launch_bounds__(kBlock) void columns_kernel(const T* input, T* output, ColumnTiling<T> tiling,
                                                         const Totals* known, bool logarithm) {
  constexpr int N = kPack<T>, kPacks = ColumnTiling<T>::kPacks;
  const auto part = tiling.mine();
  if (part.count(0) == 0) return;
  Pack<T> packs[kPacks];
  part.load(input, packs);
  float largest[N];
  Normalizer normalize[N];
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const Totals totals = known[part.outer * tiling.inner() + part.column + min(i, part.width - 1)];
    largest[i] = totals.largest;
    normalize[i] = Normalizer::of(totals.sum, logarithm);
  }
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    if (part.count(p) == 0) break;
    Pack<T>::of([&](int i) {
      const float shifted = widen(packs[p][i]) - largest[i];
      return normalize[i](logarithm ? shifted : exponential<T>(shifted));
    }).store(output + part.offset + part.start(p), part.width);
  }
}

template <class T>
void run(bool logarithm, const T* input, T* output, Axis axis, cudaStream_t stream,
         const Allocator& allocator) {
  const Arguments check(logarithm ? "log_softmax" : "softmax");
  check.pointer("input", input);
  check.pointer("output", output);
  check.sizes("axis", axis);
  if (axis.inner == 1) {
    with_resident_rows<T>(axis, [&](auto tiling) {
      const Workspace<Totals> totals(tiling.segments() > 1 ? axis.outer : 0, stream, allocator);
      if (totals.data() != nullptr) {
        fold<Online, true>(input, axis, Single{}, StoreTotals{totals.data()}, stream, allocator);
      }
      rows_kernel<<<tiling.grid(), tiling.block(), 0, stream>>>(input, output, tiling, totals.data(),
                                                                logarithm);
    });
  } else {
    const ColumnTiling<T> tiling(axis);
    const Workspace<Totals> totals(axis.outer * axis.inner, stream, allocator);
    fold<Online, false>(input, axis, Single{}, StoreTotals{totals.data()}, stream, allocator);
    columns_kernel<<<tiling.grid(), tiling.block(), 0, stream>>>(input, output, tiling, totals.data(),
                                                                 logarithm);
  }
  CUDA_CHECK_LAST();
}

}  // namespace

template <Float T>
void softmax(const T* input, T* output, Axis axis, cudaStream_t stream, const Allocator& allocator) {
  run(false, input, output, axis, stream, allocator);
}

template <Float T>
void log_softmax(const T* input, T* output, Axis axis, cudaStream_t stream, const Allocator& allocator) {
  run(true, input, output, axis, stream, allocator);
}

#define HPC_SOFTMAX(T)                                                       \
  template void softmax(const T*, T*, Axis, cudaStream_t, const Allocator&); \
  template void log_softmax(const T*, T*, Axis, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_SOFTMAX)

}  // namespace hpc::reduction
