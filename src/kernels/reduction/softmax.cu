// Rows are held in registers. Along an inner axis, a fold finds the totals first.
#include "reduction/softmax.cuh"

#include <numbers>

#include "kernels/reduction/fold.cuh"
#include "kernels/reduction/online.cuh"
#include "kernels/reduction/resident.cuh"

namespace hpc::reduction {
namespace {

using namespace detail;

struct Single {
  template <class T>
  __device__ Totals operator()(T element) const {
    return {widen(element), 1};
  }
};

struct StoreTotals {
  Totals* totals;
  __device__ void operator()(int64_t index, Totals value) const { totals[index] = Online::finish(value); }
};

// As __expf(), without the three instructions that keep denormal results. Its relative error is below 3e-7,
// and 8e-8 more for each unit of |x|.
__device__ float power(float x) { return power_of_two(x * std::numbers::log2e_v<float>); }

// An element becomes a term, and when the sum is known, the term a result.
template <bool Logarithm>
struct Form {
  __device__ static float term(float shifted) { return Logarithm ? shifted : power(shifted); }
  // For terms of elements from which `shift` was subtracted.
  __device__ static float normalizer(Totals row, float shift) {
    return Logarithm ? __fadd_rn(logf(row.sum), row.largest - shift) : expf(shift - row.largest) / row.sum;
  }
  __device__ static float result(float term, float normalizer) {
    return Logarithm ? term - normalizer : term * normalizer;
  }
};

// A 16-bit kernel has fewer bytes in flight, and makes up for it with more blocks.
template <class T, class Rows>
constexpr int kRegisters = !Float16<T>      ? kRowRegisters
                           : Rows::kAligned ? 48
                                            : 56;

// A block shifts its elements by its own maximum, or by a finite value if all are masked, and so needs the
// rest of its row only at the end.
template <bool Logarithm, class T, class Rows>
__global__ __maxnreg__((kRegisters<T, Rows>)) void rows_kernel(Rows tiling, RowMerge<Online> merge,
                                                               const T* input, T* output) {
  using F = Form<Logarithm>;
  constexpr int kValues = Rows::kValues;
  const auto part = tiling.begin(merge, input);
  Pack<T> packs[Rows::kPacks];
  part.load(input, packs);
  float x[kValues];
#pragma unroll
  for (int v = 0; v < kValues; ++v) x[v] = packs[v / Rows::N].wide(v % Rows::N);
  if (!part.has(kValues - 1)) {
#pragma unroll
    for (int v = 0; v < kValues; ++v) x[v] = part.has(v) ? x[v] : -kInfinity;
  }
  const float shift =
      fmaxf(merge_group<Largest>(merge_pairwise<Largest, kValues>([&](int v) { return x[v]; })),
            std::numeric_limits<float>::lowest());
  tiling.look_ahead(part, merge, input);
  const float sum = merge_pairwise<Sum<float>, kValues>([&](int v) {
    x[v] = F::term(x[v] - shift);
    return Logarithm ? power(x[v]) : x[v];
  });
  const auto row = merge([&] { return Totals{shift, merge_group<Sum<float>>(sum)}; });
  if (!row) return;
  const float normalizer = F::normalizer(*row, shift);
#pragma unroll
  for (int p = 0; p < Rows::kPacks; ++p) {
    part.store(output, p, Pack<T>::of([&](int i) { return F::result(x[p * Rows::N + i], normalizer); }));
  }
}

template <bool Logarithm, class T>
__global__ __launch_bounds__(kBlock) void columns_kernel(const T* input, T* output, ColumnTiling<T> tiling,
                                                         const Totals* known) {
  using F = Form<Logarithm>;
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
    normalizer[i] = F::normalizer(totals, totals.largest);
  }
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    if (part.count(p) == 0) break;
    Pack<T>::of([&](int i) {
      return F::result(F::term(packs[p].wide(i) - largest[i]), normalizer[i]);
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
    with_resident_rows<T>(axis, {input, output}, [&]<class Rows>(Rows tiling) {
      tiling.launch(rows_kernel<Logarithm, T, Rows>, stream, allocator, input, output);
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
