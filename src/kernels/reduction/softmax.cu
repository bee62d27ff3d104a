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

// An element becomes a term, and when the sum is known, the term a result.
template <class T, bool Logarithm>
struct Form {
  __device__ static float power(float shifted) { return Float16<T> ? __expf(shifted) : expf(shifted); }
  __device__ static float term(float shifted) { return Logarithm ? shifted : power(shifted); }
  __device__ static float normalizer(float sum) { return Logarithm ? logf(sum) : 1 / sum; }
  __device__ static float result(float term, float normalizer) {
    return Logarithm ? term - normalizer : term * normalizer;
  }
};

// `known` is null if each row is one segment.
template <bool Logarithm, class T, int Values>
__global__ __launch_bounds__(kWidestGroup) void rows_kernel(const T* input, T* output,
                                                            ResidentRows<T, Values> tiling,
                                                            const Totals* known) {
  using F = Form<T, Logarithm>;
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
    x[v] = F::term(x[v] - largest);
    return Logarithm ? F::power(x[v]) : x[v];
  });
  const float normalizer =
      F::normalizer(known != nullptr ? known[part.row].sum : merge_group<Sum<float>>(sum));
#pragma unroll
  for (int p = 0; p < Values / N; ++p) {
    Pack<T>::of([&](int i) {
      return F::result(x[p * N + i], normalizer);
    }).store(output + part.offset + part.start(p), part.count(p));
  }
}

template <bool Logarithm, class T>
__global__ __launch_bounds__(kBlock) void columns_kernel(const T* input, T* output, ColumnTiling<T> tiling,
                                                         const Totals* known) {
  using F = Form<T, Logarithm>;
  constexpr int N = kPack<T>, kPacks = ColumnTiling<T>::kPacks;
  const auto part = tiling.mine();
  if (part.count(0) == 0) return;
  Pack<T> packs[kPacks];
  part.load(input, packs);
  float largest[N], normalizer[N];
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const Totals totals = known[part.outer * tiling.inner() + part.column + min(i, part.width - 1)];
    largest[i] = totals.largest;
    normalizer[i] = F::normalizer(totals.sum);
  }
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    if (part.count(p) == 0) break;
    Pack<T>::of([&](int i) {
      return F::result(F::term(widen(packs[p][i]) - largest[i]), normalizer[i]);
    }).store(output + part.offset + part.start(p), part.width);
  }
}

template <bool Logarithm, class T>
void run(const T* input, T* output, Axis axis, cudaStream_t stream, const Allocator& allocator) {
  const Arguments check(Logarithm ? "log_softmax" : "softmax");
  check.pointer("input", input);
  check.pointer("output", output);
  check.sizes("axis", axis);
  if (axis.inner == 1) {
    with_resident_rows<T>(axis, [&](auto tiling) {
      const Workspace<Totals> totals(tiling.segments() > 1 ? axis.outer : 0, stream, allocator);
      if (totals.data() != nullptr) {
        fold<Online, true>(input, axis, Single{}, StoreTotals{totals.data()}, stream, allocator);
      }
      rows_kernel<Logarithm>
          <<<tiling.grid(), tiling.block(), 0, stream>>>(input, output, tiling, totals.data());
    });
  } else {
    const ColumnTiling<T> tiling(axis);
    const Workspace<Totals> totals(axis.outer * axis.inner, stream, allocator);
    fold<Online, false>(input, axis, Single{}, StoreTotals{totals.data()}, stream, allocator);
    columns_kernel<Logarithm>
        <<<tiling.grid(), tiling.block(), 0, stream>>>(input, output, tiling, totals.data());
  }
  CUDA_CHECK_LAST();
}

}  // namespace

template <Float T>
void softmax(const T* input, T* output, Axis axis, cudaStream_t stream, const Allocator& allocator) {
  run<false>(input, output, axis, stream, allocator);
}

template <Float T>
void log_softmax(const T* input, T* output, Axis axis, cudaStream_t stream, const Allocator& allocator) {
  run<true>(input, output, axis, stream, allocator);
}

#define HPC_SOFTMAX(T)                                                       \
  template void softmax(const T*, T*, Axis, cudaStream_t, const Allocator&); \
  template void log_softmax(const T*, T*, Axis, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_SOFTMAX)

}  // namespace hpc::reduction
