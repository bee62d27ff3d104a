// Layer and RMS norm. The variance is the corrected two-pass one: the deviations from a first mean are summed
// along with their squares, and so reveal that mean's rounding error. A row that fits in registers is read
// once.
#include "kernels/reduction/fold.cuh"
#include "kernels/reduction/resident.cuh"
#include "reduction/layernorm.cuh"
#include "reduction/reduce.cuh"
#include "reduction/rmsnorm.cuh"

namespace hpc::reduction {
namespace {

using namespace detail;

struct alignas(8) Moments {
  float sum, squares;

  __device__ static Moments of(float deviation) { return {deviation, deviation * deviation}; }
  __device__ Moments operator+(Moments other) const { return {sum + other.sum, squares + other.squares}; }
};

struct Deviation {
  const float* means;  // null for deviations from 0

  template <class T>
  __device__ Moments operator()(T element, int64_t row) const {
    return Moments::of(widen(element) - (means != nullptr ? means[row] : 0));
  }
};

template <class T>
struct Norm {
  bool centered;
  const T *gamma, *beta;
  float eps;
};

// `means` and `moments` are null if each row is one segment.
template <class T, int Values>
__global__ __launch_bounds__(kWidestGroup) void norm_kernel(const T* input, T* output,
                                                            ResidentRows<T, Values> tiling, Norm<T> norm,
                                                            float length, const float* means,
                                                            const Moments* moments) {
  constexpr int N = kPack<T>;
  const auto part = tiling.mine();
  float x[Values];
  load_values(part, input, x);
  if (norm.centered) {
    const float mean =
        means != nullptr
            ? means[part.row]
            : merge_group<Sum<float>>(merge_pairwise<Sum<float>, Values>([&](int v) { return x[v]; })) /
                  length;
#pragma unroll
    for (int v = 0; v < Values; ++v) x[v] -= part.has(v) ? mean : 0;
  }
  const Moments total = moments != nullptr ? moments[part.row]
                                           : merge_group<Sum<Moments>>(merge_pairwise<Sum<Moments>, Values>(
                                                 [&](int v) { return Moments::of(x[v]); }));
  const float error = norm.centered ? total.sum / length : 0;
  const float scale = rsqrtf(lux::math::relu(total.squares / length - error * error) + norm.eps);
#pragma unroll
  for (int p = 0; p < Values / N; ++p) {
    const auto load_or = [&](const T* row, float absent) {
      return row != nullptr ? Pack<T>::load(row + part.column + part.start(p), part.count(p))
                            : Pack<T>::of([&](int) { return absent; });
    };
    const Pack<T> gamma = load_or(norm.gamma, 1), beta = load_or(norm.beta, 0);
    Pack<T>::of([&](int i) {
      return (x[p * N + i] - error) * scale * widen(gamma[i]) + widen(beta[i]);
    }).store(output + part.offset + part.start(p), part.count(p));
  }
}

template <class T>
void run(Norm<T> norm, const T* input, T* output, Axis axis, cudaStream_t stream,
         const Allocator& allocator) {
  const Arguments check(norm.centered ? "layer_norm" : "rms_norm");
  check.pointer("input", input);
  check.pointer("output", output);
  check.sizes("batch by hidden_size", axis);
  check.require(norm.eps >= 0, "eps", "must be at least 0");
  with_resident_rows<T>(axis, [&](auto tiling) {
    const int64_t long_rows = tiling.segments() > 1 ? axis.outer : 0;
    const Workspace<float> means(norm.centered ? long_rows : 0, stream, allocator);
    const Workspace<Moments> moments(long_rows, stream, allocator);
    if (means.data() != nullptr) reduce(Reduction::Mean, input, means.data(), axis, stream, allocator);
    if (moments.data() != nullptr) {
      fold<Sum<Moments>, true>(input, axis, Deviation{means.data()}, StoreAt<Moments>{moments.data()}, stream,
                               allocator);
    }
    norm_kernel<<<tiling.grid(), tiling.block(), 0, stream>>>(
        input, output, tiling, norm, static_cast<float>(axis.length), means.data(), moments.data());
  });
  CUDA_CHECK_LAST();
}

}  // namespace

template <Float T>
void layer_norm(const T* input, const T* gamma, const T* beta, T* output, int64_t batch, int64_t hidden_size,
                float eps, cudaStream_t stream, const Allocator& allocator) {
  run(Norm<T>{true, gamma, beta, eps}, input, output, {batch, hidden_size, 1}, stream, allocator);
}

template <Float T>
void rms_norm(const T* input, const T* gamma, T* output, int64_t batch, int64_t hidden_size, float eps,
              cudaStream_t stream, const Allocator& allocator) {
  run(Norm<T>{false, gamma, nullptr, eps}, input, output, {batch, hidden_size, 1}, stream, allocator);
}

#define HPC_NORMS(T)                                                                                \
  template void layer_norm(const T*, const T*, const T*, T*, int64_t, int64_t, float, cudaStream_t, \
                           const Allocator&);                                                       \
  template void rms_norm(const T*, const T*, T*, int64_t, int64_t, float, cudaStream_t, const Allocator&);
HPC_EACH_FLOAT(HPC_NORMS)

}  // namespace hpc::reduction
